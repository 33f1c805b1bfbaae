clfold_part(clfold_support STATIC npy.cpp random_input.cpp reference.cpp scalar.cpp trial.cpp)
target_link_libraries(clfold_support
  PUBLIC clfold::clfold clfold_common clfold_opencl Threads::Threads)
