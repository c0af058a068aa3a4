command_sources += files(
  'elements.c',
  'outcomes.c',
)
