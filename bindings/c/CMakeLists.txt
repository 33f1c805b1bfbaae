clfold_part(clfold_c OBJECT)
target_link_libraries(clfold_c PRIVATE clfold_common clfold_opencl)
target_compile_definitions(clfold_c PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
