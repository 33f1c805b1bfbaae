find_package(spdlog REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clfold SHARED ${sources})
add_library(clfold::clfold ALIAS clfold)
target_include_directories(clfold PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(clfold PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(clfold PUBLIC cxx_std_20)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PUBLIC OpenCL::OpenCL
  PRIVATE clfold_generator clfold_formats clfold_cache clfold_runtime clfold_compiler
          clfold_checking spdlog::spdlog)
add_dependencies(clfold clfold_workers)
set_target_properties(clfold PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
