discovery_sources = files(
  'bare_name.c',
  'by_name.c',
  'candidates.c',
  'copies.c',
  'discover.c',
  'displaced_@0@.c'.format(system),
  'namesakes.c',
)
