include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include(${CMAKE_CURRENT_LIST_DIR}/clfold-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Precompile.cmake)
