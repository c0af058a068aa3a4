install_subdir('clshim', install_dir: package_dir, strip_directory: true,
               exclude_directories: ['__pycache__', '_workers/__pycache__'])
install_data(meson.project_source_root() / 'settings/settings.def', install_dir: package_dir)
if not on_windows
  install_data('clshim-in-front.txt', install_dir: lib_dir)
endif
