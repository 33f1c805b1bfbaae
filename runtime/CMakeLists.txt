clfold_part(clfold_runtime OBJECT buffer.cpp device.cpp kernel.cpp status.cpp workspace_pool.cpp)
target_link_libraries(clfold_runtime PUBLIC clfold_opencl)
