project('clshim', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3', 'python')
copy_file = [python, '-c', 'import shutil, sys; shutil.copy(*sys.argv[1:])', '@INPUT@', '@OUTPUT@']
relative_path = 'import os, sys; print(os.path.relpath(*sys.argv[1:]))'
on_windows = host_machine.system() == 'windows'
if not on_windows and host_machine.system() != 'linux'
  error('clshim builds for Linux and Windows only, and this build is for', host_machine.system(),
        '- use the Khronos loader or the system\'s own there.')
endif
has_msvc_abi = cc.get_define('_MSC_VER') != ''
builds_shared = get_option('default_library') != 'static'
builds_static = get_option('default_library') != 'shared'

# A wheel keeps everything inside its package.
is_wheel = get_option('wheel')
bin_dir = get_option('bindir')
lib_dir = get_option('libdir')
if is_wheel
  package_dir = import('python').find_installation(pure: false).get_install_dir() / 'clshim'
  bin_dir = package_dir / 'bin'
  lib_dir = package_dir / 'lib'
endif

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla', '-Wundef',
    '-ffunction-sections', '-fdata-sections',
  ),
  '-DCLSHIM_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)
if has_msvc_abi
  add_project_arguments('-D_WIN32_WINNT=0x0601', '-D_CRT_SECURE_NO_WARNINGS', language: 'c')
elif on_windows
  add_project_arguments('-D_WIN32_WINNT=0x0601', '-D__USE_MINGW_ANSI_STDIO=1', language: 'c')
  add_project_link_arguments(cc.get_supported_link_arguments('-static-libgcc'), language: 'c')
else
  add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', language: 'c')
endif
if get_option('fuzzers')
  # Counting the stack's depth takes a thread-local variable of the program's, which an isolated
  # driver cannot reach.
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=stack-depth',
                        language: 'c')
endif

headers = {}
header_folders = {}
tools = get_option('tools').disable_auto_if(meson.is_subproject())
has_tools = tools.allowed() and builds_shared
third_party = [python, files('packaging/third_party.py')]
missing = []
missing_for_tools = []
compiled_in = []

# Each with whether only the command's tools need it.
foreach option, need : {
  'opencl_headers': ['CL/cl_icd.h', false],
  'uthash_headers': ['uthash.h', false],
  'jsmn_headers': ['jsmn.h', true],
  'xxhash_headers': ['xxhash.h', true],
}
  if need[1] and not has_tools
    continue
  endif
  folder = get_option(option)
  # A source archive brings its own. A cross compiler, or conda's, does not search the build
  # machine's headers, and must not get its C library's.
  if folder == '' and (import('fs').is_dir('third_party') or not cc.has_header(need[0]))
    folder = run_command(third_party, 'borrow', need[0], meson.current_build_dir() / 'borrowed',
                         check: true).stdout().strip()
  endif
  header_folders += {option: folder}
  found = declare_dependency()
  if folder != ''
    folder = meson.project_source_root() / folder
    found = declare_dependency(compile_args: ['-isystem', folder])
  endif
  if cc.has_header(need[0], dependencies: found)
    compiled_in += '@0@=@1@'.format(need[0], folder)
  elif need[1] and not tools.enabled()
    missing_for_tools += need[0]
  else
    missing += need[0]
  endif
  headers += {option: found}
endforeach
if missing.length() > 0
  error(run_command(third_party, 'advise', missing, missing_for_tools, check: true).stdout())
elif missing_for_tools.length() > 0
  warning(run_command(third_party, 'advise', missing_for_tools, check: true).stdout()
          + 'Until then, the command lacks doctor --run, report, capture, replay, compare and check.')
  has_tools = false
endif

if not meson.is_subproject()
  meson.add_dist_script(third_party, 'bundle')
  custom_target(
    output: 'NOTICES',
    command: [third_party, 'notices', '@OUTPUT@', compiled_in],
    install: true,
    install_dir: is_wheel ? package_dir : get_option('datadir') / 'doc/clshim',
  )
endif

# For code that mostly runs once, at start-up: no padding, and no blocks copied for speed.
compact_args = cc.get_supported_arguments('-fno-align-functions', '-fno-align-jumps', '-fno-align-loops',
                                          '-freorder-blocks-algorithm=simple')

system = on_windows ? 'windows' : 'linux'
has_glibc = cc.get_define('__GLIBC__', prefix: '#include <limits.h>') != ''

# Each folder sees the headers of the folders before it and no others.
library_parts = []
subdir('include')
subdir('base')
subdir('platform')
subdir('settings')
subdir('icd')
subdir('pending')
subdir('trace')
subdir('loader')
meson.override_dependency('OpenCL', opencl_dep)

# Another project's build wants the library alone. The command needs one that it can preload.
if not meson.is_subproject() and builds_shared
  subdir('tools')
endif
if not is_wheel and not meson.is_subproject()
  subdir('examples')
  subdir('packaging')
  if not on_windows and builds_shared
    subdir('docs/man')
  endif
  has_quick_tests = not on_windows and not meson.is_cross_build()
  if builds_shared and (get_option('tests') or has_quick_tests)
    subdir('tests')
  endif
endif
