subdir('drivers')
subdir('help')
subdir('install')
subdir('run')
if has_tools
  subdir('report')
else
  command_sources += files('absent.c')
endif
