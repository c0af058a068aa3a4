# The helper is built in loader/, since it must lie beside the library.
probe_main = files(
  'main.c',
  'variables_@0@.c'.format(system),
)
