command_sources += files(
  'commands.c',
  'follow.c',
  'record.c',
  'request.c',
)
