command_sources += files('run.c', 'launch_@0@.c'.format(system))
command_sources += files('profile_folder.c', 'profiled_run_@0@.c'.format(system))
command_deps += totals_dep
if on_windows
  subdir_done()
endif

shared_module('clshim-alias', 'alias.c',
  link_with: libopencl,
  link_args: ['-Wl,-soname,libOpenCL.so', '-Wl,--no-as-needed'],
  dependencies: layers_dep,
  install: true,
  install_dir: lib_dir / 'clshim',
  install_rpath: is_wheel ? '$ORIGIN/..' : '',
)
if not is_wheel
  # A folder that holds the loader and no other library, for run to put on LD_LIBRARY_PATH.
  foreach name : ['libOpenCL.so', 'libOpenCL.so.1']
    install_symlink(name, pointing_to: '../libOpenCL.so.1', install_dir: lib_dir / 'clshim')
  endforeach
endif
