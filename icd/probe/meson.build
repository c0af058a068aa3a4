# The helper is built in loader/, since it must lie beside the library.
probe_main = files(
  'libraries_@0@.c'.format(system),
  'main.c',
  'news.c',
  'variables_@0@.c'.format(system),
)
