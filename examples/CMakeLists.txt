# Each example checks its own result. The C++ in the README and the docs is quoted from these.
add_compile_options(-O0)  # which compiles soonest; their work is on the device
foreach(path IN ITEMS quick_start own_queue views inspect demo precompiled batch_norm bounding_box
                      weighted_mean embedding_bag onednn_style pieces lennard_jones/lennard_jones)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  add_executable(example_${name} ${path}.cpp)
  target_link_libraries(example_${name} PRIVATE clfold::clfold)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  add_test(NAME example_${name} COMMAND example_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

clfold_precompile(TARGET example_precompiled PROBLEMS precompiled.json NAME my_kernels)

if(TARGET clfold_mpi)
  add_executable(example_mpi_npy mpi_npy.cpp)
  target_link_libraries(example_mpi_npy PRIVATE clfold::mpi)
  set_target_properties(example_mpi_npy PROPERTIES OUTPUT_NAME mpi_npy)
endif()
