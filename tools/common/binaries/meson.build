command_sources += files(
  'binary.c',
  'elf_reader.c',
  'own_files.c',
  'pe_reader.c',
  'places.c',
  'reader.c',
)
command_sources += files('lookup_@0@.c'.format(system))
if not on_windows
  command_sources += files('linker.c', 'linker_defaults.c')
endif
