command_sources += files(
  'comparison.c',
  'elements.c',
  'hidden_types.c',
  'outcomes.c',
  'summary.c',
  'tokens.c',
  'traits.c',
)
