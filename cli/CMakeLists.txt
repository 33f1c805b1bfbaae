find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(clfold_tool ${sources})
add_executable(clfold::tool ALIAS clfold_tool)
target_include_directories(clfold_tool PRIVATE .)
target_link_libraries(clfold_tool
  PRIVATE clfold_support clfold_archives CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(clfold_tool PROPERTIES
  OUTPUT_NAME clfold
  EXPORT_NAME tool
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
