install_man('cllayerinfo.1')
custom_target(
  input: ['gen_manual.py', 'libOpenCL.7.in', meson.project_source_root() / 'settings/settings.def'],
  output: 'libOpenCL.7',
  command: [python, '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: get_option('mandir') / 'man7',
)
