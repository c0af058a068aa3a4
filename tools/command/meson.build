subdir('drivers')
subdir('install')
subdir('run')
if has_tools
  subdir('report')
else
  command_sources += files('absent.c')
endif

if not on_windows and not is_wheel
  install_data('completion.bash', rename: 'clshim',
               install_dir: get_option('datadir') / 'bash-completion/completions')
endif
