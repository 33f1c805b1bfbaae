clfold_part(clfold_bench STATIC benchmark.cpp)
clfold_embed(clfold_bench embedded_ceiling.inc ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfold_bench PUBLIC clfold_support)
