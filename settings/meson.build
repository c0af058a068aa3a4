settings_lib = static_library('settings',
  'selection.c', 'settings.c', 'settings_line.c', 'settings_value.c', 'sink.c', 'textfile.c',
  c_args: small_args,
  dependencies: platform_dep,
  gnu_symbol_visibility: 'hidden',
)
library_parts += settings_lib
settings_dep = declare_dependency(
  include_directories: '.',
  dependencies: platform_dep,
  link_with: settings_lib,
)
