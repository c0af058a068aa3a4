# /etc is always read, as other loaders read it; sysconfdir is read as well.
config_dir = get_option('config_dir') == '' ? '/etc' : get_option('config_dir')
further_dir = is_wheel ? '/usr/local/etc' : get_option('prefix') / get_option('sysconfdir')
if on_windows or get_option('config_dir') != '' or further_dir == config_dir
  further_dir = ''
endif
built_in_folders = further_dir == '' ? [] : [further_dir / 'OpenCL/vendors']
built_in_folders += get_option('vendor_dirs')
folder_list = (on_windows ? ';' : ':').join(built_in_folders)
built_in = configuration_data()
built_in.set_quoted('BUILT_IN_FOLDERS', folder_list.replace('\\', '/'))
built_in.set_quoted('CONFIG_FOLDER', config_dir)
built_in.set_quoted('FURTHER_CONFIG_FOLDER', further_dir)
configure_file(output: 'built_in.h', configuration: built_in)

platform_sources = files('built_in.c', 'lasting.c', 'own_image.c', 'path.c')
platform_objects = []
if on_windows
  platform_sources += files(
    'windows/adapters.c', 'windows/child.c', 'windows/command_line.c', 'windows/dependencies.c',
    'windows/devices.c', 'windows/file.c', 'windows/graphics.c', 'windows/image.c', 'windows/library.c',
    'windows/lock.c', 'windows/mapping.c', 'windows/output.c', 'windows/package.c',
    'windows/privilege.c', 'windows/process.c', 'windows/program.c', 'windows/register.c',
    'windows/registry.c', 'windows/search.c', 'windows/sources.c', 'windows/thread.c',
    'windows/pages.c', 'windows/run.c', 'windows/shared_file.c', 'windows/user_files.c',
    'windows/private_files.c', 'windows/signals.c', 'windows/wide.c',
  )
  system_deps = [declare_dependency(link_args: '-ladvapi32')]
  program_resources = import('windows').compile_resources('windows/program.rc',
    depend_files: 'windows/program.manifest',
    include_directories: 'windows',
  )
else
  platform_sources += files(
    'linux/child.c', 'linux/devices.c', 'linux/identity.c', 'linux/image.c', 'linux/library.c',
    'linux/memory.c', 'linux/patience.c',
    'linux/run.c', 'posix/guard.c', 'posix/pages.c', 'posix/private_files.c',
    'posix/shared_file.c', 'posix/signals.c',
    'posix/file.c', 'posix/lock.c', 'posix/mapping.c', 'posix/output.c', 'posix/process.c',
    'posix/program.c', 'posix/register.c', 'posix/thread.c', 'posix/user_files.c',
  )
  system_deps = [dependency('dl'), dependency('threads')]
  program_resources = []
  platform_objects += static_library('linking',
    'linux/elf_file.c', 'linux/search.c',
    'linux/search_order.c', 'linux/stamp.c',
    c_args: leaf_args, dependencies: base_dep, gnu_symbol_visibility: 'hidden',
  ).extract_all_objects(recursive: false)
endif

platform_lib = static_library('platform', platform_sources, c_args: compact_args,
  objects: platform_objects,
  dependencies: [base_dep, system_deps], gnu_symbol_visibility: 'hidden')
library_parts += platform_lib
platform_dep = declare_dependency(
  include_directories: '.',
  dependencies: [base_dep, system_deps],
  link_with: platform_lib,
)
