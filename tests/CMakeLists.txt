find_package(doctest REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Each FOLDER/NAME_test.cpp is the suite NAME.
file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
if(NOT CLFOLD_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX /cuda_test.cpp$)
endif()
list(TRANSFORM sources REPLACE "^.*/(.+)_test.cpp$" "\\1" OUTPUT_VARIABLE suites)
if(CLFOLD_ONLY_SUITES)  # a regular expression; it saves compiling suites that will not be run
  list(FILTER sources INCLUDE REGEX "/(${CLFOLD_ONLY_SUITES})_test.cpp$")
endif()
add_executable(clfold_tests support/main.cpp support/fixture.cpp support/ragged_cases.cpp
                            support/spy_driver.cpp header/header_cases.cpp ${sources})
target_include_directories(clfold_tests PRIVATE support)
target_link_libraries(clfold_tests
  PRIVATE clfold_support clfold_archives clfold_opencl clfold_cache clfold_generator doctest::doctest nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
if(CLFOLD_LIBRARY_KIND STREQUAL SHARED)
  set(soname $<TARGET_SONAME_FILE_NAME:clfold>)
endif()
target_compile_definitions(clfold_tests
  PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS WORKERS_PATH="$<TARGET_FILE_DIR:clfold-worker>"
          CLANG="${CLFOLD_CLANG}" NVRTC="$<$<BOOL:${CLFOLD_HAS_CUDA}>:${CUDA_nvrtc_LIBRARY}>"
          SONAME="${soname}")
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The tests' own code is compiled in the quickest way. They spend their time in the driver and in the
# host reference, so that is optimised under sanitisers too.
target_compile_options(clfold_tests PRIVATE -O0 -fno-sanitize=undefined)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES -O0)
  target_compile_options(clfold_checking PRIVATE -O1)
endif()
# Exports spy_driver.cpp's OpenCL functions to the library, and sits beside the tool that it runs.
set_target_properties(clfold_tests PROPERTIES
  ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(clfold_trouble MODULE support/trouble.cpp)
target_include_directories(clfold_trouble PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clfold_trouble PRIVATE clfold_opencl ${CMAKE_DL_LIBS})
set_target_properties(clfold_trouble PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND clfold_tests --test-suite=${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
if(CLFOLD_HAS_CUDA)
  target_link_libraries(clfold_tests PRIVATE CUDA::cudart_static)
  set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
  set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE})
else()
  clfold_skipped_test(cuda)
endif()
add_test(NAME cuda_compiling COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cuda/compiling.sh $<TARGET_FILE:clfold_tool> ${nvcc})
set_tests_properties(cuda_compiling PROPERTIES LABELS external SKIP_RETURN_CODE 77)
# PoCL would compile each kernel again for each shape of group.
set_tests_properties(conformance PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
# scripts/test turns PoCL's optimiser off. These suites keep it, since they are about values.
set_tests_properties(conformance header operators pitfalls post_ops programs ranges reproducible shortcuts
                     PROPERTIES ENVIRONMENT_MODIFICATION POCL_EXTRA_BUILD_FLAGS=unset:)
set_tests_properties(huge PROPERTIES LABELS full)

set(release ${CMAKE_CURRENT_SOURCE_DIR}/released/0.1.0)
add_executable(clfold_released_program ${release}/program.cpp)
target_link_libraries(clfold_released_program PRIVATE clfold::clfold)
target_compile_options(clfold_released_program PRIVATE -O0)
add_test(NAME released_program COMMAND clfold_released_program WORKING_DIRECTORY ${release})
add_test(NAME released_commands COMMAND ${release}/commands.sh $<TARGET_FILE:clfold_tool>)
set_tests_properties(released_program released_commands PROPERTIES LABELS external)

find_library(CLFOLD_DNNL dnnl)
if(CLFOLD_DNNL)
  add_executable(clfold_onednn_differential onednn/onednn_differential.cpp)
  target_link_libraries(clfold_onednn_differential PRIVATE clfold_support clfold_opencl ${CLFOLD_DNNL})
  target_compile_options(clfold_onednn_differential PRIVATE -O0)
  add_test(NAME onednn COMMAND clfold_onednn_differential)
  set_tests_properties(onednn PROPERTIES LABELS external)
endif()

if(TARGET clfold_mpi)
  add_executable(clfold_mpi_ranks mpi/mpi_ranks.cpp)
  target_include_directories(clfold_mpi_ranks PRIVATE support)
  target_compile_options(clfold_mpi_ranks PRIVATE -O0)
  target_link_libraries(clfold_mpi_ranks PRIVATE clfold_support clfold_opencl clfold::mpi)
  set_target_properties(clfold_mpi_ranks PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi/mpi.sh ${MPIEXEC_EXECUTABLE}
                            $<TARGET_FILE:clfold_mpi_ranks> $<TARGET_FILE:example_mpi_npy>
                            $<TARGET_FILE:example_mpi_boxes>)
  set_tests_properties(mpi PROPERTIES LABELS external TIMEOUT 600)
endif()

foreach(part IN ITEMS schedules merges lists header)
  add_test(NAME oclgrind_${part}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind/oclgrind.sh ${PROJECT_BINARY_DIR}/bin ${part})
  set_tests_properties(oclgrind_${part} PROPERTIES LABELS external COST 100)
endforeach()
foreach(driver IN ITEMS rusticl ocloc)
  add_test(NAME ${driver} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/drivers/${driver}.sh $<TARGET_FILE:clfold_tool>)
  set_tests_properties(${driver} PROPERTIES LABELS external SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME packaging COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/packaging.sh ${PROJECT_BINARY_DIR} ${CLFOLD_CLANG})
set_tests_properties(packaging PROPERTIES LABELS external)
set_tests_properties(operators pitfalls layouts several conformance reproducible archives PROPERTIES COST 100)
