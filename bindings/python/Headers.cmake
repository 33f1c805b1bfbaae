# Finds Python, and the headers that pyproject.toml's build requirements bring.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# Sets `result` to the folder `inner` of a Python package, if that holds `header`.
function(clfold_headers_in result package inner header)
  execute_process(OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET
    COMMAND ${Python_EXECUTABLE} -c "import ${package}; print(*${package}.__path__, sep=';')")
  find_path(found ${header} PATHS ${folders} PATH_SUFFIXES ${inner} NO_DEFAULT_PATH NO_CACHE)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

clfold_headers_in(CLFOLD_CUDA_HEADERS nvidia cu13/include cuda.h)
if(NOT CLFOLD_XLA_HEADERS)
  clfold_headers_in(CLFOLD_XLA_HEADERS jaxlib include xla/ffi/api/ffi.h)
endif()
if(NOT CLFOLD_XLA_HEADERS)
  message(FATAL_ERROR "The Python package needs XLA's headers to build: pip install jaxlib")
endif()
