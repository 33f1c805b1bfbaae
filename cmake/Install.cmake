include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clfold)
install(TARGETS clfold EXPORT clfold-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/clfold TYPE INCLUDE)
install(EXPORT clfold-targets NAMESPACE clfold:: DESTINATION ${package_dir})
# A set of its own, so that only those who ask for it need MPI.
if(TARGET clfold_mpi)
  install(TARGETS clfold_mpi EXPORT clfold-mpi-targets)
  install(EXPORT clfold-mpi-targets NAMESPACE clfold:: DESTINATION ${package_dir})
endif()
if(TARGET clfold_fortran)
  install(TARGETS clfold_fortran EXPORT clfold-targets)
endif()
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
write_basic_package_version_file(clfold-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/clfold-config.cmake.in clfold-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clfold-config.cmake cmake/Precompile.cmake
              ${PROJECT_BINARY_DIR}/clfold-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the installed files, so that any --prefix works.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(CLFOLD_LIBRARY_KIND STREQUAL STATIC)
  set(pc_requires " spdlog fmt")
  set(pc_libs " -lstdc++ -lm -ldl -pthread")
endif()
configure_file(cmake/clfold.pc.in clfold.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clfold.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(TARGET clfold_tool)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(clfold_tool PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS clfold_tool EXPORT clfold-targets)

  # One header for each kind of device. Those of a later architecture are the same as an earlier's.
  set(headers "")
  foreach(target IN ITEMS generic-cpu generic-gpu nvidia:sm_70 nvidia:sm_80 amd:gfx900 amd:gfx1010
                          intel:simd8 intel:simd16 intel:simd32 khronos:simd16)
    string(REPLACE ":" "-" folder ${target})
    set(folder ${PROJECT_BINARY_DIR}/opencl/${folder})
    list(APPEND headers ${folder}/clfold.h)
    add_custom_command(OUTPUT ${folder}/clfold.h DEPENDS clfold_tool clfold VERBATIM
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND clfold_tool header --target ${target} -o ${folder}/clfold.h)
  endforeach()
  add_custom_target(clfold_headers ALL DEPENDS ${headers})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/opencl DESTINATION ${CMAKE_INSTALL_DATADIR}/clfold)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clfold maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
include(CPack)
