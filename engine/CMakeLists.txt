add_library(clfold SHARED
  binary_store.cpp bundle.cpp bundled_kernels.cpp cache_folder.cpp call.cpp engine.cpp
  host_call.cpp kernel_store.cpp log.cpp mistakes.cpp partial.cpp precompile.cpp prepare.cpp
  reduction.cpp selection.cpp stream.cpp tune.cpp tuned_pins.cpp)
add_library(clfold::clfold ALIAS clfold)
target_include_directories(clfold PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(clfold PUBLIC cxx_std_20)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PUBLIC OpenCL::OpenCL
  PRIVATE clfold_generator clfold_problems clfold_cache clfold_runtime clfold_compiler clfold_checks)
add_dependencies(clfold clfold_worker)
set_target_properties(clfold PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
