base_lib = static_library('base',
  'cause.c', 'elf_tables.c', 'encodings.c', 'heap.c', 'map.c', 'pe.c', 'report.c', 'text.c',
  'unicode.c',
  dependencies: headers['uthash_headers'],
  gnu_symbol_visibility: 'hidden',
)
library_parts += base_lib
base_dep = declare_dependency(
  include_directories: '.',
  link_with: base_lib,
)
