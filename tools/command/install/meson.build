command_sources += files(
  'app.c',
  'install.c',
  'install_record.c',
  'site.c',
)
command_sources += files('sites_@0@.c'.format(system))
