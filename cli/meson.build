cli_sources = files(
  'binary.c', 'doctor.c', 'doctor_compare.c', 'doctor_drivers.c', 'doctor_file.c',
  'doctor_loaders.c', 'doctor_print.c', 'edit.c', 'elf.c', 'examine.c', 'facts.c', 'kernel.c',
  'list.c', 'main.c', 'places.c', 'run.c', 'util.c',
)
cli_args = []

if on_windows
  cli_sources += files('windows/launch.c', 'windows/remedies.c', 'windows/search.c', 'windows/store.c')
else
  cli_sources += files('posix/launch.c', 'posix/remedies.c', 'posix/search.c', 'posix/store.c')
  bin_to_lib = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
                           get_option('prefix') / get_option('libdir'),
                           get_option('prefix') / get_option('bindir'), check: true)
  cli_args += '-DBIN_TO_LIB="@0@"'.format(bin_to_lib.stdout().strip())

  shared_module('clshim-alias', 'posix/alias.c',
    link_with: libopencl,
    link_args: '-Wl,-soname,libOpenCL.so',
    dependencies: api_dep,
    install: true,
    install_dir: get_option('libdir') / 'clshim',
  )
  custom_target(
    input: ['gen_manual.py', 'clshim.1.in', meson.project_source_root() / 'loader/settings.def'],
    output: 'clshim.1',
    command: [python, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  install_data('completion.bash', rename: 'clshim',
               install_dir: get_option('datadir') / 'bash-completion/completions')
endif

executable('clshim', cli_sources, c_args: cli_args, dependencies: plan_dep, install: true)
