find_package(spdlog REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clfold ${CLFOLD_LIBRARY_KIND} ${sources})
add_library(clfold::clfold ALIAS clfold)
target_include_directories(clfold PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(clfold PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(clfold PUBLIC cxx_std_20)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
set(parts clfold_generator clfold_formats clfold_cache clfold_runtime clfold_compiler clfold_checking clfold_c)
target_link_libraries(clfold PUBLIC OpenCL::OpenCL
  PRIVATE "$<BUILD_INTERFACE:${parts}>" spdlog::spdlog fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
if(CLFOLD_LIBRARY_KIND STREQUAL STATIC)
  target_sources(clfold PRIVATE $<TARGET_OBJECTS:clfold_common>)
endif()
# g++ 13 finds an overflow in fmt 9 that cannot happen.
target_compile_options(clfold PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds -Wno-stringop-overflow>)
add_dependencies(clfold clfold_workers)
set_target_properties(clfold PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
