find_package(xxHash REQUIRED)
clfold_part(clfold_cache OBJECT bundle_file.cpp disk_cache.cpp record.cpp)
target_include_directories(clfold_cache SYSTEM PRIVATE ${xxHash_INCLUDE_DIR})
target_link_libraries(clfold_cache PUBLIC clfold_common Threads::Threads)
