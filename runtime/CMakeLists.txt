file(GLOB sources CONFIGURE_DEPENDS *.cpp opencl/*.cpp)
clfold_part(clfold_runtime OBJECT ${sources})
target_link_libraries(clfold_runtime PUBLIC clfold_common PRIVATE clfold_opencl)
# It alone sees a later version of OpenCL.
set_source_files_properties(opencl/pointers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Only CUDA's headers are needed here. Its libraries are loaded at first use.
if(CLFOLD_HAS_CUDA)
  target_sources(clfold_runtime PRIVATE cuda/device.cpp cuda/driver.cpp cuda/nvrtc.cpp)
  target_include_directories(clfold_runtime SYSTEM PRIVATE ${CLFOLD_CUDA_HEADERS})
  target_compile_definitions(clfold_runtime PRIVATE CLFOLD_NVRTC="${CUDA_nvrtc_LIBRARY}")
  target_link_libraries(clfold_runtime PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
else()
  target_sources(clfold_runtime PRIVATE cuda/absent.cpp)
endif()
