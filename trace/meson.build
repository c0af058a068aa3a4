size_args = compact_args + cc.get_supported_arguments('-Os')

# The command reports on traces even where the library cannot make them.
totals_lib = static_library('totals',
  'totals/leak_sheet.c', 'totals/sheets.c', 'totals/totals.c', 'totals/words.c',
  c_args: size_args, dependencies: platform_dep, gnu_symbol_visibility: 'hidden')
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

  'events/arguments.c', 'events/loans.c', 'events/objects.c', 'events/scalars.c', 'events/setup.c',
  'events/stopwatch.c', 'events/tags.c', 'events/targets.c', 'events/thread.c', 'events/track.c',
  'events/values.c',

  'formats/chrome_format.c', 'formats/json_format.c', 'formats/parts.c', 'formats/show_arguments.c',
  'formats/show_scalars.c', 'formats/show_values.c', 'formats/summary_format.c',
  'formats/text_format.c',

  'checks/checks.c', 'checks/handles.c',

  'call.c',
)

# What runs seldom, or beside a driver's far longer work, is compiled for size.
small_sources = files(
  'events/devices.c', 'events/filter.c', 'events/forks.c',

  'formats/formats.c', 'formats/headers.c', 'formats/leaks.c', 'formats/quiet_format.c',

  'checks/build_log.c', 'checks/commands.c', 'checks/device_times.c', 'checks/late_devices.c',
  'checks/profile.c', 'checks/profile_file.c', 'checks/queues.c', 'checks/svm.c', 'checks/sync.c',
  'checks/timed_commands.c', 'checks/timeline.c', 'checks/unfinished.c',

  'queries.c', 'trace.c',
)
subdir('hints')
small_sources += hints_sources
small_lib = static_library('trace_small', trace_tables[0], small_sources,
  c_args: size_args,
  dependencies: [icd_dep, pending_dep, totals_dep],
  gnu_symbol_visibility: 'hidden')

trace_lib = static_library('trace', trace_tables, trace_wrappers, trace_sources,
  objects: small_lib.extract_all_objects(recursive: false),
  dependencies: [icd_dep, pending_dep, totals_dep],
  gnu_symbol_visibility: 'hidden')
library_parts += [pending_lib, totals_lib, trace_lib]
trace_dep = declare_dependency(
  sources: trace_tables[0],
  include_directories: '.',
  dependencies: [icd_dep, pending_dep, totals_dep],
  link_with: trace_lib,
)
