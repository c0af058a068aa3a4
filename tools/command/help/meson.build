installs_help = not on_windows and not is_wheel
help_generated = custom_target(
  input: ['gen_help.py', 'clshim.1.in', 'clshim.bash.in'],
  output: ['help_pages.def', 'clshim.1', 'clshim.bash'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: 'command_table.py',
  env: generator_env,
  install: installs_help,
  install_dir: [false, get_option('mandir') / 'man1', false],
)
command_sources += [files('help.c'), help_generated[0]]

# Bash looks for the file under the command's own name.
custom_target(input: help_generated[2], output: 'clshim', command: copy_file,
              install: installs_help,
              install_dir: get_option('datadir') / 'bash-completion/completions')
