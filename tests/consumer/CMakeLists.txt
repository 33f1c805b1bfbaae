# A project outside clfold's tree, which packaging.sh builds in two ways.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(CLFOLD_URL)
  include(FetchContent)
  FetchContent_Declare(clfold GIT_REPOSITORY ${CLFOLD_URL} GIT_TAG main)
  FetchContent_MakeAvailable(clfold)
else()
  find_package(clfold 0.1 REQUIRED)
  add_executable(precompiled precompiled.cpp)
  target_link_libraries(precompiled PRIVATE clfold::clfold)
  clfold_precompile(TARGET precompiled PROBLEMS precompiled.json NAME my_kernels FOR local)
endif()

add_executable(quick_start quick_start.cpp)
target_link_libraries(quick_start PRIVATE clfold::clfold)
