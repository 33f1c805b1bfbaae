cmake_minimum_required(VERSION 3.25)
project(clfold VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Generates, compiles, caches and runs OpenCL reduction kernels")

option(CLFOLD_BUILD_TOOL "Build the clfold command" ${PROJECT_IS_TOP_LEVEL})
option(CLFOLD_BUILD_TESTS "Build the tests and the examples" OFF)
option(CLFOLD_BUILD_MPI "Build clfold::mpi, if MPI is found" ON)
option(CLFOLD_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # folders compile side by side
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# A folder's files compile in batches, which takes under half the time. g++ then mistakes each for a
# header that has private types.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
include(GNUInstallDirs)
include(cmake/Parts.cmake)
include(cmake/Precompile.cmake)

add_subdirectory(common)
add_subdirectory(generator)
add_subdirectory(cache)
add_subdirectory(runtime)
add_subdirectory(compiler)
add_subdirectory(formats)
add_subdirectory(checking)
add_subdirectory(engine)

# The tool, the tests and the benchmarks use the public API, and the file formats and checks that the
# library exports for them alone.
add_library(clfold_support INTERFACE)
target_include_directories(clfold_support INTERFACE formats checking)
target_link_libraries(clfold_support INTERFACE clfold clfold_common)

if(CLFOLD_BUILD_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(CLFOLD_BUILD_MPI AND MPI_CXX_FOUND)
  add_subdirectory(mpi)
endif()

if(CLFOLD_BUILD_TOOL OR CLFOLD_BUILD_TESTS)
  add_subdirectory(cli)
endif()
if(CLFOLD_INSTALL)
  include(cmake/Install.cmake)
endif()
if(CLFOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
