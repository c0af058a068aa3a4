project('clshim', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
on_windows = host_machine.system() == 'windows'

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla', '-Wundef',
  ),
  '-DCLSHIM_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)
if not on_windows
  add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', language: 'c')
endif

headers = {}
foreach option, need : {
  'opencl_headers': ['CL/cl_icd.h', 'opencl-c-headers', 'opencl-headers'],
  'uthash_headers': ['uthash.h', 'uthash-dev', 'uthash-devel or uthash'],
}
  folder = get_option(option)
  found = declare_dependency(
    include_directories: folder == '' ? [] : include_directories(folder, is_system: true),
  )
  if not cc.has_header(need[0], dependencies: found)
    error(('@0@ was not found. Install @1@ (Debian, Ubuntu) or @2@ (elsewhere), '
           + 'or name its folder with -D@3@=DIR.').format(need[0], need[1], need[2], option))
  endif
  headers += {option: found}
endforeach

# Each folder sees the headers of the folders before it and no others.
subdir('include')
subdir('platform')
subdir('icd')
subdir('loader')
subdir('examples')
if get_option('tests')
  subdir('tests')
endif
