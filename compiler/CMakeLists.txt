set(worker_folder clfold-${PROJECT_VERSION})
clfold_part(clfold_compiler OBJECT cross_compiler.cpp worker_calls.cpp)
target_compile_definitions(clfold_compiler PRIVATE CLFOLD_WORKER="${worker_folder}/clfold-worker")
target_link_libraries(clfold_compiler PUBLIC clfold_common ${CMAKE_DL_LIBS})

add_executable(clfold_worker libclang.cpp worker.cpp)
target_link_libraries(clfold_worker PRIVATE clfold_runtime ${CMAKE_DL_LIBS})
set_target_properties(clfold_worker PROPERTIES
  OUTPUT_NAME clfold-worker
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${worker_folder})
if(CLFOLD_INSTALL)
  install(TARGETS clfold_worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/${worker_folder})
endif()
