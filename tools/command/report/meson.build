command_sources += files(
  'report_command.c',
  'tally.c',
)
command_sources += api_generated[3]
command_deps += totals_dep
