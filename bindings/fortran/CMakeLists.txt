# It is static, since a Fortran module and its arrays' descriptors suit only one compiler.
execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=include/ISO_Fortran_binding.h
                OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(${header} include/ISO_Fortran_binding.h COPYONLY)

add_library(clfold_fortran STATIC clfold.f90 arrays.cpp)
add_library(clfold::fortran ALIAS clfold_fortran)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set_target_properties(clfold_fortran PROPERTIES
  EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${modules} UNITY_BUILD OFF)
target_include_directories(clfold_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_include_directories(clfold_fortran PUBLIC $<BUILD_INTERFACE:${modules}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clfold/fortran>)
target_link_libraries(clfold_fortran PUBLIC clfold::clfold)
if(CLFOLD_INSTALL)
  install(FILES ${modules}/clfold.mod DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clfold/fortran)
endif()
