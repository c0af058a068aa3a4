command_sources += files(
  'capture.c',
  'compare.c',
  'export.c',
  'follow.c',
  'record.c',
  'replay.c',
  'replays.c',
  'request.c',
  'selection.c',
  'two_captures.c',
)
command_sources += custom_target(
  input: ['gen_lines.py', 'exported_main.c.in'],
  output: 'exported_main.def',
  command: [python, '@INPUT@', '@OUTPUT@'],
  env: generator_env,
)
