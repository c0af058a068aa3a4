install_data('clshim/__init__.py', 'clshim/__main__.py', 'clshim/_front.py', 'clshim/py.typed',
             install_dir: package_dir)
install_data(meson.project_source_root() / 'settings/settings.def', install_dir: package_dir)
if not on_windows
  install_data('clshim-in-front.txt', install_dir: lib_dir)
endif
