command_sources += files('remedy.c', 'remedy_@0@.c'.format(system))
