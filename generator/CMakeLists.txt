clfold_part(clfold_generator OBJECT
  back_ends.cpp blocks.cpp boxes.cpp candidates.cpp cpu_schedules.cpp declarations.cpp defaults.cpp
  descriptor.cpp glue.cpp gpu_columns.cpp gpu_rows.cpp header.cpp kernel_sections.cpp key_check.cpp
  key_names.cpp launch.cpp layout.cpp lists.cpp loops.cpp nest.cpp operator_file.cpp operators.cpp
  outline.cpp parameters.cpp partials.cpp plan_text.cpp planner.cpp post_ops.cpp prelude.cpp
  program_source.cpp ragged_planner.cpp ragged_schedules.cpp reproducible.cpp result_glue.cpp
  result_map.cpp schedules.cpp sections.cpp shape_class.cpp sort_launch.cpp source.cpp stacked_runs.cpp
  states.cpp tags.cpp target.cpp templates.cpp tokens.cpp types.cpp)
clfold_embed(clfold_generator embedded_templates.inc ${PROJECT_SOURCE_DIR}/templates)
target_link_libraries(clfold_generator PUBLIC clfold_common)
