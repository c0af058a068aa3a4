command_sources += files(
  'commands.c',
  'follow.c',
  'record.c',
  'replays.c',
  'request.c',
)
