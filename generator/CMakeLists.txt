clfold_part(clfold_generator OBJECT)
clfold_embed(clfold_generator embedded_templates.inc ${PROJECT_SOURCE_DIR}/templates)
target_link_libraries(clfold_generator PUBLIC clfold_common)
