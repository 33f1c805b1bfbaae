# The library has a hidden copy of these, for `tune` and for lists in files, so they must not link the library.
clfold_part(clfold_checks STATIC host_lists.cpp npy.cpp post_reference.cpp random_input.cpp reference.cpp scalar.cpp spot_check.cpp timing.cpp trial.cpp)
target_link_libraries(clfold_checks PUBLIC clfold_opencl clfold_common Threads::Threads)

if(CLFOLD_BUILD_TOOL OR CLFOLD_BUILD_TESTS)
  find_package(nlohmann_json 3.11 REQUIRED)
  clfold_part(clfold_support STATIC benchdnn.cpp)
  target_link_libraries(clfold_support PUBLIC clfold_checks clfold::clfold PRIVATE nlohmann_json::nlohmann_json)
endif()
