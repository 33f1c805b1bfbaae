# The library's `tune` has a hidden copy of the checks, so they must not link the library.
clfold_part(clfold_checks STATIC random_input.cpp reference.cpp scalar.cpp spot_check.cpp timing.cpp trial.cpp)
target_link_libraries(clfold_checks PUBLIC clfold_opencl Threads::Threads)

if(CLFOLD_BUILD_TOOL OR CLFOLD_BUILD_TESTS)
  clfold_part(clfold_support STATIC npy.cpp)
  target_link_libraries(clfold_support PUBLIC clfold_checks clfold::clfold clfold_common)
endif()
