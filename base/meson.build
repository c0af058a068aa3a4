# For code that runs only at start-up, or only to report something.
small_args = cc.get_supported_arguments('-Os')

small_base_objects = static_library('small_base', 'cause.c', 'elf_tables.c', 'encodings.c', 'report.c',
  c_args: small_args,
  gnu_symbol_visibility: 'hidden',
).extract_all_objects(recursive: false)

base_lib = static_library('base',
  'heap.c', 'map.c', 'pe.c', 'text.c', 'unicode.c',
  objects: small_base_objects,
  dependencies: headers['uthash_headers'],
  gnu_symbol_visibility: 'hidden',
)
library_parts += base_lib
base_dep = declare_dependency(
  include_directories: '.',
  link_with: base_lib,
)
