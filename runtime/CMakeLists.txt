clfold_part(clfold_runtime OBJECT
  buffer.cpp device.cpp kernel.cpp program.cpp status.cpp workspace_pool.cpp)
target_link_libraries(clfold_runtime PUBLIC clfold_common clfold_opencl)
