command_sources += files(
  'default_loader.c',
  'device.c',
  'disable.c',
  'list.c',
  'table.c',
)
command_sources += files('disabled_@0@.c'.format(system))
