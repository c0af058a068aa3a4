command_sources += files(
  'commands.c',
  'follow.c',
  'outcomes.c',
  'record.c',
  'request.c',
)
