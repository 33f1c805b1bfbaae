# How a folder becomes a target.

add_library(clfold_opencl INTERFACE)
target_link_libraries(clfold_opencl INTERFACE OpenCL::OpenCL)
target_compile_definitions(clfold_opencl INTERFACE
  CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

# A folder's headers are on the include path only of the targets that link it, so a wrong
# dependency fails to build.
# With no files named, the target takes every .cpp file in and below the folder.
function(clfold_part name kind)
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(${name} ${kind} ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC fmt::fmt)
endfunction()

# Writes the .cl and .cuh files under `folder` into the include file `output`, as {"path", "text"} pairs.
function(clfold_embed target output folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cl ${folder}/*.cuh)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  string(MD5 names "${files}")  # changes the command when a file is moved or removed
  add_custom_command(OUTPUT ${output} DEPENDS ${files} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -DNAMES=${names} -P ${script})
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Stands for a test that this machine cannot build, so that it is reported as skipped.
function(clfold_skipped_test name)
  add_test(NAME ${name} COMMAND sh -c "exit 77")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
