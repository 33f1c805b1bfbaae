include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clfold)
install(TARGETS clfold EXPORT clfold-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/clfold TYPE INCLUDE)
install(EXPORT clfold-targets NAMESPACE clfold:: DESTINATION ${package_dir})
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
write_basic_package_version_file(clfold-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clfold-config.cmake cmake/Precompile.cmake
              ${PROJECT_BINARY_DIR}/clfold-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the installed files, so that any --prefix works.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/clfold.pc.in clfold.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clfold.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(TARGET clfold_tool)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(clfold_tool PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS clfold_tool EXPORT clfold-targets)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clfold maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
include(CPack)
