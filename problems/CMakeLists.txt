find_package(nlohmann_json 3.11 REQUIRED)
clfold_part(clfold_problems OBJECT
  json_text.cpp list_keys.cpp operator_keys.cpp post_op_keys.cpp program_keys.cpp reader.cpp
  tuning_file.cpp values.cpp writer.cpp)
target_link_libraries(clfold_problems PRIVATE clfold_checks clfold_generator nlohmann_json::nlohmann_json)
