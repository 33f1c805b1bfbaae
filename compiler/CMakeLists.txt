# The defaults for cross-compiling. Debian 12 has device libraries for clang 15, and Ubuntu 24.04 for 17.
find_program(CLFOLD_CLANG NAMES clang-15 clang-17 clang DOC "The clang that cross-compiles kernels")
set(CLFOLD_LIBCLC /usr/lib/clc CACHE PATH "The folder of libclc's bitcode")
find_path(CLFOLD_ROCM_BITCODE ockl.bc PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode
          DOC "The folder of AMD's device libraries, if clang does not find them")
set(clang clang)
if(CLFOLD_CLANG)
  set(clang ${CLFOLD_CLANG})
  execute_process(COMMAND ${clang} -print-resource-dir OUTPUT_VARIABLE resources
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_path(CLFOLD_LIBCLANG_INCLUDE clang-c/Index.h HINTS ${resources}/../../../include)
  find_library(CLFOLD_LIBCLANG clang HINTS ${resources}/../..)
endif()

set(folder clfold-${PROJECT_VERSION})
clfold_part(clfold_compiler OBJECT cross_compiler.cpp worker_calls.cpp)
target_compile_definitions(clfold_compiler PRIVATE
  CLFOLD_WORKERS="${folder}" CLFOLD_CLANG="${clang}" CLFOLD_LIBCLC="${CLFOLD_LIBCLC}"
  CLFOLD_ROCM_BITCODE="$<$<BOOL:${CLFOLD_ROCM_BITCODE}>:${CLFOLD_ROCM_BITCODE}>")
if(CLFOLD_LIBRARY_KIND STREQUAL STATIC)
  target_compile_definitions(clfold_compiler PRIVATE CLFOLD_INSTALLED_LIBDIR="${CMAKE_INSTALL_FULL_LIBDIR}")
endif()
target_link_libraries(clfold_compiler PUBLIC clfold_common ${CMAKE_DL_LIBS} PRIVATE clfold_generator clfold_runtime)

add_custom_target(clfold_workers)
function(clfold_worker name)
  add_executable(clfold-${name} ${name}.cpp)
  target_link_libraries(clfold-${name} PRIVATE ${ARGN})
  set_target_properties(clfold-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(clfold_workers clfold-${name})
  if(CLFOLD_INSTALL)
    install(TARGETS clfold-${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
  endif()
endfunction()

clfold_worker(worker clfold_runtime)
if(CLFOLD_LIBCLANG AND CLFOLD_LIBCLANG_INCLUDE)
  clfold_worker(checker clfold_common ${CLFOLD_LIBCLANG})
  target_sources(clfold-checker PRIVATE signatures.cpp)
  target_include_directories(clfold-checker SYSTEM PRIVATE ${CLFOLD_LIBCLANG_INCLUDE})
  target_compile_definitions(clfold-checker PRIVATE CLFOLD_CLANG_HEADERS="${resources}/include")
else()
  message(STATUS "libclang was not found, so mistakes in operators are reported in the driver's words")
endif()
