find_package(CLI11 REQUIRED)
add_executable(clfold_tool cache.cpp devices.cpp inspect.cpp main.cpp measure.cpp options.cpp run.cpp)
target_link_libraries(clfold_tool PRIVATE clfold_bench CLI11::CLI11 ${CMAKE_DL_LIBS})
set_target_properties(clfold_tool PROPERTIES
  OUTPUT_NAME clfold
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
