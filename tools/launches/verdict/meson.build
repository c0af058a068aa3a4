command_sources += files(
  'elements.c',
)
