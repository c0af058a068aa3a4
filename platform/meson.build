platform_sources = files('cause.c', 'text.c', 'unicode.c') + files(
  'posix/file.c', 'posix/image.c', 'posix/library.c', 'posix/memory.c', 'posix/output.c',
  'posix/process.c', 'posix/register.c',
)
system_deps = [dependency('dl'), dependency('threads')]

platform_dep = declare_dependency(
  include_directories: '.',
  dependencies: system_deps,
  link_with: static_library('platform', platform_sources,
                            dependencies: system_deps, gnu_symbol_visibility: 'hidden'),
)
