add_library(clfold_cache INTERFACE)
target_include_directories(clfold_cache INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfold_cache INTERFACE Threads::Threads)
