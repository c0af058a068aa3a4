command_sources += files(
  'child.c',
  'console.c',
  'files.c',
  'options.c',
  'pool.c',
  'scratch.c',
  'string_list.c',
)
foreach part : ['child', 'disk', 'scratch_guard', 'system']
  command_sources += files('@0@_@1@.c'.format(part, system))
endforeach
if on_windows
  command_deps += declare_dependency(link_args: '-lsetupapi')
else
  bin_to_lib = run_command(python, '-c', relative_path, get_option('prefix') / lib_dir,
                           get_option('prefix') / bin_dir, check: true)
  command_args += '-DBIN_TO_LIB="@0@"'.format(bin_to_lib.stdout().strip())
endif
if has_tools
  command_sources += files('json_lines.c', 'json_reader.c')
  command_deps += headers['jsmn_headers']
endif

# The capture layer writes JSON too.
json_writer_dep = declare_dependency(
  include_directories: tools_includes,
  dependencies: platform_dep,
  link_with: static_library('json_writer', 'json_writer.c', dependencies: platform_dep,
                            gnu_symbol_visibility: 'hidden'),
)
command_deps += json_writer_dep

subdir('binaries')
subdir('remedies')
