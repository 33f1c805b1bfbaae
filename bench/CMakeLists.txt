clfold_part(clfold_bench STATIC benchmark.cpp)
clfold_embed(clfold_bench embedded_ceiling.inc ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfold_bench PUBLIC clfold_support)

if(CLFOLD_BUILD_TESTS)
  add_executable(clfold_startup startup.cpp)
  target_link_libraries(clfold_startup PRIVATE clfold::clfold fmt::fmt)
  set_target_properties(clfold_startup PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
