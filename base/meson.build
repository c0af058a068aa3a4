# For code that runs only at start-up, or only to report something.
small_args = cc.get_supported_arguments('-Os')

# For such code if it also never calls a driver or the program, so that nothing unwinds through it.
# A debugger still has its frames, from the debugging information.
leaf_args = small_args
if not on_windows
  leaf_args += cc.get_supported_arguments('-fno-asynchronous-unwind-tables', '-fno-unwind-tables')
endif

small_base_objects = static_library('small_base',
  'cause.c', 'elf_symbols.c', 'elf_tables.c', 'elf_versions.c', 'encodings.c',
  c_args: leaf_args,
  gnu_symbol_visibility: 'hidden',
).extract_all_objects(recursive: false)

report_objects = static_library('report', 'report.c',
  c_args: small_args,
  gnu_symbol_visibility: 'hidden',
).extract_all_objects(recursive: false)

base_lib = static_library('base',
  'heap.c', 'map.c', 'pe.c', 'text.c', 'unicode.c',
  objects: [small_base_objects, report_objects],
  dependencies: headers['uthash_headers'],
  gnu_symbol_visibility: 'hidden',
)
library_parts += base_lib
base_dep = declare_dependency(
  include_directories: '.',
  link_with: base_lib,
)
