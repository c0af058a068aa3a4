# What the capture layer needs to write a folder.
store_dep = declare_dependency(
  dependencies: json_writer_dep,
  link_with: static_library('store', 'choice.c', 'directives.c', 'store.c',
    dependencies: [json_writer_dep, headers['xxhash_headers']],
    gnu_symbol_visibility: 'hidden',
  ),
)
command_deps += store_dep

# What the command needs to read one.
command_sources += files('archive.c', 'launch.c', 'sources.c')
