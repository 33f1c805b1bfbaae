find_package(nlohmann_json 3.11 REQUIRED)
clfold_part(clfold_support STATIC
  files.cpp json_file.cpp npy.cpp problems.cpp random_input.cpp reference.cpp scalar.cpp trial.cpp)
target_link_libraries(clfold_support
  PUBLIC clfold::clfold clfold_opencl nlohmann_json::nlohmann_json Threads::Threads)
