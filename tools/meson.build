# Each folder adds its part of the command to these lists.
command_sources = []
command_args = []
command_deps = [layers_dep, probe_dep]
tools_includes = include_directories('.')

subdir('common')
subdir('doctor')
if has_tools
  subdir('launches')
endif
subdir('command')

command_dep = declare_dependency(
  include_directories: tools_includes,
  dependencies: command_deps,
  link_with: static_library('command', command_sources, c_args: command_args,
                            dependencies: command_deps),
)
command = executable('clshim', 'command/main.c', program_resources, dependencies: command_dep,
                     install: true, install_dir: bin_dir)
executable('cllayerinfo', 'command/layerinfo.c', program_resources, dependencies: command_dep,
           install: not is_wheel)
if is_wheel
  subdir('python')
endif
