clfold_part(clfold_checking OBJECT)
clfold_embed(clfold_checking embedded_ceiling.inc ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(clfold_checking PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(clfold_checking PRIVATE clfold_formats clfold_generator clfold_runtime Threads::Threads)
