# Libraries that compare.py loads. `clfold_peers` builds those whose peer is installed.
add_custom_target(clfold_peers DEPENDS clfold_tool)
set(folder ${PROJECT_BINARY_DIR}/peers)

function(clfold_peer name)
  add_library(clfold_peer_${name} MODULE EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(clfold_peer_${name} PRIVATE ${ARGN})
  set_target_properties(clfold_peer_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_dependencies(clfold_peers clfold_peer_${name})
endfunction()

clfold_peer(own clfold_support clfold_opencl)
if(CLFOLD_HAS_CUDA)
  target_link_libraries(clfold_peer_own PRIVATE CUDA::cudart_static)
  target_compile_definitions(clfold_peer_own PRIVATE CLFOLD_HAS_CUDA)
endif()
find_library(CLFOLD_DNNL dnnl)
if(CLFOLD_DNNL)
  clfold_peer(onednn ${CLFOLD_DNNL})
endif()
find_library(CLFOLD_CLBLAST clblast)
if(CLFOLD_CLBLAST)
  clfold_peer(clblast clfold_support clfold_opencl ${CLFOLD_CLBLAST})
endif()

find_program(CLFOLD_NVCC nvcc)
set(CLFOLD_NVCC_ARCH native CACHE STRING "The GPU that CUB is built for, such as sm_90")
if(CLFOLD_NVCC)
  foreach(name IN ITEMS cub cub_histogram cub_levels cub_segments)
    add_custom_command(OUTPUT ${folder}/${name}.so DEPENDS ${name}.cu peer.hpp VERBATIM
      COMMAND ${CLFOLD_NVCC} -O3 -std=c++17 -arch=${CLFOLD_NVCC_ARCH} -shared -Xcompiler -fPIC
              ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu -o ${folder}/${name}.so)
  endforeach()
  set(CLFOLD_CCCL "" CACHE PATH "The include folder of CCCL 3.1 or later, if nvcc's own is older")
  add_custom_target(clfold_cub_reproducible VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CLFOLD_NVCC} -O3 -std=c++17 -arch=${CLFOLD_NVCC_ARCH} --extended-lambda
            $<$<BOOL:${CLFOLD_CCCL}>:-I${CLFOLD_CCCL}> ${CMAKE_CURRENT_SOURCE_DIR}/cub_reproducible.cu
            -o ${PROJECT_BINARY_DIR}/bin/cub_reproducible)
  add_custom_target(clfold_gpu_peers
    DEPENDS ${folder}/cub.so ${folder}/cub_histogram.so ${folder}/cub_levels.so ${folder}/cub_segments.so)
endif()
