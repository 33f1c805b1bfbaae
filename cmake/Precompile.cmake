# clfold_precompile(TARGET target PROBLEMS file.json [NAME name] [FOR clfold-target...]
#                   [DEPENDS file...])
#
# Builds a bundle and embeds it. The target can then include "name.hpp", which declares
# `clfold::Bundle name()`. The name is clfold_bundle by default; FOR is as the tool's --target.
# DEPENDS lists the operators and programs that the problems name.
function(clfold_precompile)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;PROBLEMS;NAME" "FOR;DEPENDS")
  if(NOT arg_TARGET OR NOT arg_PROBLEMS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clfold_precompile(TARGET target PROBLEMS file [NAME name] [FOR ...])")
  endif()
  if(NOT arg_NAME)
    set(arg_NAME clfold_bundle)
  elseif(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "clfold_precompile: NAME '${arg_NAME}' is no C++ name")
  endif()
  if(NOT TARGET clfold::tool)
    message(FATAL_ERROR "clfold_precompile needs the tool: build clfold with CLFOLD_BUILD_TOOL=ON")
  endif()

  cmake_path(ABSOLUTE_PATH arg_PROBLEMS)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}.${arg_NAME})
  set(bundle ${folder}/${arg_NAME}.bundle)
  list(TRANSFORM arg_FOR PREPEND --target=)
  file(CONFIGURE OUTPUT ${folder}/${arg_NAME}.hpp CONTENT [[
#pragma once
#include <clfold/bundle.hpp>
clfold::Bundle @arg_NAME@();
]] @ONLY)
  string(REPLACE [["]] [[\"]] quoted_bundle "${bundle}")
  file(CONFIGURE OUTPUT ${folder}/${arg_NAME}.cpp CONTENT [[
#include "@arg_NAME@.hpp"
__asm__(R"path(.pushsection .rodata
@arg_NAME@_begin: .incbin "@quoted_bundle@"
@arg_NAME@_end: .popsection)path");
extern "C" __attribute__((visibility("hidden"))) const std::byte @arg_NAME@_begin[], @arg_NAME@_end[];
clfold::Bundle @arg_NAME@() { return clfold::Bundle(std::span(@arg_NAME@_begin, @arg_NAME@_end)); }
]] @ONLY)
  add_custom_command(OUTPUT ${bundle} DEPENDS ${arg_PROBLEMS} ${arg_DEPENDS} clfold::tool clfold::clfold
    VERBATIM COMMAND clfold::tool precompile ${arg_PROBLEMS} -o ${bundle} ${arg_FOR})
  # A target of its own, since the caller's may belong to another folder.
  add_custom_target(${arg_TARGET}_${arg_NAME} DEPENDS ${bundle})
  add_dependencies(${arg_TARGET} ${arg_TARGET}_${arg_NAME})
  target_sources(${arg_TARGET} PRIVATE ${folder}/${arg_NAME}.cpp)
  # Link-time optimisation could part the labels from their use.
  set_source_files_properties(${folder}/${arg_NAME}.cpp TARGET_DIRECTORY ${arg_TARGET}
    PROPERTIES OBJECT_DEPENDS ${bundle} COMPILE_OPTIONS -fno-lto)
  target_include_directories(${arg_TARGET} PRIVATE ${folder})
endfunction()
