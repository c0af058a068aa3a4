command_sources += files(
  'device.c',
  'disable.c',
  'list.c',
  'usual.c',
)
command_sources += files('disabled_@0@.c'.format(system))
