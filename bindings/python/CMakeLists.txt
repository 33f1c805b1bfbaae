# The extension module, and what a wheel holds beside the Python files.
find_package(nanobind CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_include_directories(_native SYSTEM PRIVATE ${CLFOLD_XLA_HEADERS})
target_link_libraries(_native PRIVATE clfold::clfold clfold_common Threads::Threads)
target_compile_options(_native PRIVATE -Wno-pedantic)  # with which g++ refuses XLA's C header
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES
  SOURCES ${NB_DIR}/src/nb_combined.cpp UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

# A wheel cannot hold links, so the library has only one name.
set_property(TARGET clfold PROPERTY VERSION)
set_property(TARGET clfold PROPERTY SOVERSION)
set_target_properties(clfold PROPERTIES OUTPUT_NAME clfold-python INSTALL_RPATH "$ORIGIN")
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_target_properties(clfold_tool PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS _native DESTINATION clfold)
install(TARGETS clfold_tool DESTINATION clfold/bin)
install(TARGETS clfold DESTINATION clfold/lib)
foreach(worker IN ITEMS clfold-worker clfold-checker)
  if(TARGET ${worker})
    set_target_properties(${worker} PROPERTIES INSTALL_RPATH "$ORIGIN/..")
    install(TARGETS ${worker} DESTINATION clfold/lib/clfold-${PROJECT_VERSION})
  endif()
endforeach()

# The wheel carries these libraries, so that it loads on a machine that has no OpenCL at all.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES $<TARGET_FILE:clfold> RESOLVED_DEPENDENCIES_VAR carried
       PRE_INCLUDE_REGEXES "^lib(OpenCL|spdlog|fmt)[.]" PRE_EXCLUDE_REGEXES .)
  foreach(library IN LISTS carried)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/clfold/lib/${name})
  endforeach()
]])
