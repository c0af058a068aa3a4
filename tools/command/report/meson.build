command_sources += files(
  'held_objects.c',
  'report_command.c',
  'tally.c',
)
command_sources += api_generated[3]
command_deps += totals_dep
