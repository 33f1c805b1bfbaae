clfold_part(clfold_generator OBJECT
  candidates.cpp cpu_schedules.cpp descriptor.cpp gpu_schedules.cpp key_check.cpp key_names.cpp
  launch.cpp layout.cpp nest.cpp operators.cpp plan_text.cpp planner.cpp schedules.cpp source.cpp
  target.cpp templates.cpp types.cpp)
clfold_embed(clfold_generator embedded_templates.inc ${PROJECT_SOURCE_DIR}/templates)
target_link_libraries(clfold_generator PUBLIC clfold_common)
