# Each example checks its own result. The C++ in the README and the docs is quoted from these.
add_compile_options(-O0)  # which compiles soonest; their work is on the device
foreach(path IN ITEMS quick_start own_queue views inspect demo precompiled batch_norm bounding_box
                      weighted_mean logits embedding_bag onednn_style pieces lennard_jones/lennard_jones)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  add_executable(example_${name} ${path}.cpp)
  target_link_libraries(example_${name} PRIVATE clfold::clfold)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  add_test(NAME example_${name} COMMAND example_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

# Its data is large, so it keeps the optimiser that scripts/test turns off, and must not find
# another example's kernel in the cache.
set_tests_properties(example_demo PROPERTIES ENVIRONMENT_MODIFICATION
                     "POCL_EXTRA_BUILD_FLAGS=unset:;CLFOLD_CACHE_MAX_SIZE=set:0")
clfold_precompile(TARGET example_precompiled PROBLEMS precompiled.json NAME my_kernels)

add_executable(example_c bindings/conjugate_gradient.c)
set_target_properties(example_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example_c PRIVATE clfold::clfold)
add_test(NAME example_c COMMAND example_c)

if(TARGET clfold_fortran)
  add_executable(example_fortran bindings/sections.f90)
  target_link_libraries(example_fortran PRIVATE clfold::fortran)
  add_test(NAME example_fortran COMMAND example_fortran)
else()
  clfold_skipped_test(example_fortran)
endif()

if(CLFOLD_HAS_CUDA)
  add_executable(example_cuda_graph cuda/graph.cpp)
  target_link_libraries(example_cuda_graph PRIVATE clfold::clfold CUDA::cudart_static)
  add_test(NAME example_cuda_graph COMMAND example_cuda_graph)
  set_tests_properties(example_cuda_graph PROPERTIES SKIP_RETURN_CODE 77)
else()
  clfold_skipped_test(example_cuda_graph)
endif()

if(TARGET clfold_mpi)
  foreach(name IN ITEMS mpi_npy mpi_boxes)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE clfold::mpi)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  endforeach()
endif()
