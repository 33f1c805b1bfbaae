find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
add_executable(clfold_tool
  bundles.cpp cache.cpp devices.cpp inspect.cpp main.cpp measure.cpp options.cpp run.cpp run_files.cpp tune.cpp)
add_executable(clfold::tool ALIAS clfold_tool)
target_link_libraries(clfold_tool
  PRIVATE clfold_bench CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(clfold_tool PROPERTIES
  OUTPUT_NAME clfold
  EXPORT_NAME tool
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
