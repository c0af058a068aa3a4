# The command reports on traces even where the library cannot make them.
totals_lib = static_library('totals', 'totals/sheets.c', 'totals/totals.c', 'totals/words.c',
  dependencies: platform_dep, gnu_symbol_visibility: 'hidden')
totals_dep = declare_dependency(
  include_directories: '.',
  link_with: totals_lib,
)

if not get_option('trace').allowed()
  trace_dep = declare_dependency(sources: files('absent.c'), include_directories: '.')
  subdir_done()
endif

table_sources = [api_sources, files('tables/describe.py', 'tables/values.py', 'tables/values.txt')]
trace_tables = custom_target(
  input: 'gen_tables.py',
  output: ['trace_ids.h', 'names.c', 'functions.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: table_sources,
  env: generator_env,
)
trace_wrappers = custom_target(
  input: 'gen_wrappers.py',
  output: ['wrappers.c', 'extension_wrappers.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: table_sources,
  env: generator_env,
)

# Each folder uses only those before it.
trace_sources = files(
  'output/file.c', 'output/flights.c', 'output/json_steps.c', 'output/output.c', 'output/record.c',
  'output/window.c', 'output/writer.c',

  'events/arguments.c', 'events/devices.c', 'events/filter.c', 'events/forks.c', 'events/loans.c',
  'events/objects.c', 'events/scalars.c', 'events/setup.c', 'events/stopwatch.c', 'events/tags.c',
  'events/targets.c', 'events/thread.c', 'events/track.c', 'events/values.c',

  'formats/chrome_format.c', 'formats/formats.c', 'formats/headers.c', 'formats/json_format.c',
  'formats/leaks.c', 'formats/parts.c', 'formats/quiet_format.c', 'formats/show_arguments.c',
  'formats/show_scalars.c', 'formats/show_values.c', 'formats/summary_format.c',
  'formats/text_format.c',

  'checks/build_log.c', 'checks/callbacks.c', 'checks/checks.c', 'checks/commands.c',
  'checks/device_times.c', 'checks/handles.c', 'checks/hints.c', 'checks/late_devices.c',
  'checks/timed_commands.c', 'checks/profile.c', 'checks/queues.c', 'checks/svm.c', 'checks/sync.c',

  'call.c', 'queries.c', 'trace.c',
)

trace_lib = static_library('trace', trace_tables, trace_wrappers, trace_sources,
  dependencies: [icd_dep, totals_dep],
  gnu_symbol_visibility: 'hidden')
library_parts += [totals_lib, trace_lib]
trace_dep = declare_dependency(
  sources: trace_tables[0],
  include_directories: '.',
  dependencies: [icd_dep, totals_dep],
  link_with: trace_lib,
)
