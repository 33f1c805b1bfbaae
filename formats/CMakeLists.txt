find_package(nlohmann_json 3.11 REQUIRED)
clfold_part(clfold_formats OBJECT)
target_link_libraries(clfold_formats PRIVATE clfold_generator nlohmann_json::nlohmann_json)
