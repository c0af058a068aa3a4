# Without -Dtests, only what `meson test` needs is defined, and it is not installed.
is_whole = get_option('tests')

test_includes = include_directories('mock', 'programs')
os_lib = static_library('os', on_windows ? 'programs/os_windows.c' : 'programs/os_posix.c',
                        build_by_default: is_whole, dependencies: system_deps,
                        gnu_symbol_visibility: 'hidden')
test_dep = declare_dependency(include_directories: test_includes, link_with: os_lib,
                              dependencies: [api_dep, system_deps])

undecorated = on_windows ? ['-Wl,--kill-at'] : []

mock_generated = custom_target(
  input: 'mock/gen_mock.py',
  output: ['mock_behaviours.h', 'mock_functions.c', 'mock_exports.c', 'sweep_calls.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: [api_sources, files('mock/driver.c', 'mock/objects.c')],
  env: generator_env,
)
config_lib = static_library('config', 'mock/config.c',
                            build_by_default: is_whole, dependencies: test_dep,
                            gnu_symbol_visibility: 'hidden')
mock_lib = static_library('mock', 'mock/driver.c', 'mock/habits.c', 'mock/objects.c',
                          'mock/table.c',
                          mock_generated[0], mock_generated[1],
                          build_by_default: is_whole, dependencies: test_dep,
                          gnu_symbol_visibility: 'hidden')

mocks = []
foreach build : is_whole ? ['plain', 'direct', 'exporting', 'importing'] : ['plain']
  mocks += shared_module('mock_' + build, mock_generated[0], mock_generated[2],
    build_by_default: is_whole,
    c_args: '-DMOCK_' + build,
    dependencies: test_dep,
    link_with: [mock_lib, config_lib] + (build == 'importing' ? [libopencl] : []),
    link_args: undecorated,
    name_prefix: '',
  )
endforeach

client_sources = [
  files('programs/client.c', 'programs/lifetime.c', 'programs/routing.c', 'programs/sweep.c',
        'programs/choices.c', 'programs/storm.c', 'programs/tracing.c', 'programs/values.c',
        'programs/workload.c', 'programs/handles.c'),
  mock_generated[3],
]
if not on_windows
  client_sources += files('programs/exercise.c', 'programs/posix.c', 'programs/hosts.c')
  client = executable('client', client_sources, dependencies: test_dep, link_with: libopencl,
                      build_by_default: is_whole)
endif

if has_quick_tests
  features = []
  foreach feature : ['trace', 'isolation', 'probe', 'fallback']
    features += get_option(feature).allowed() ? [feature] : []
  endforeach
  test('quick', python,
    args: [files('quick.py'), '--verbose'],
    depends: [client, mocks, command, probe],
    timeout: 120,
    env: {
      'CLSHIM_TEST_BUILD': meson.project_build_root(),
      'CLSHIM_TEST_FEATURES': ' '.join(features),
      'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': ':'.join(meson.current_source_dir() / 'support',
                             meson.project_source_root() / 'include'),
    },
  )
endif
if not is_whole
  subdir_done()
endif

shared_module('mock_lone', 'mock/lone.c', dependencies: test_dep, link_with: config_lib,
              link_args: undecorated, name_prefix: '')

foreach build : ['old', 'new', 'both', 'lasting']
  shared_module('layer_' + build, 'mock/layer.c',
    c_args: ['-DLAYER_' + build, '-Wno-missing-prototypes', '-Wno-unused-function'],
    dependencies: test_dep,
    link_with: config_lib,
    link_args: undecorated,
    name_prefix: '',
  )
endforeach

executable('host', 'programs/host.c', dependencies: test_dep)
if on_windows
  client_sources += files('programs/windows.c', 'programs/windows_fakes.c',
                          'programs/imports_windows.c')
  executable('clshim_mortal', 'programs/mortal_windows.c', 'programs/imports_windows.c',
             objects: command.extract_all_objects(recursive: false), dependencies: command_dep)
  executable('client', client_sources, dependencies: test_dep, link_with: libopencl)
  executable('client_gui', client_sources, dependencies: test_dep, link_with: libopencl,
             win_subsystem: 'windows')
  shared_module('wine_bridge', 'mock/wine_bridge.c', dependencies: test_dep,
                link_args: undecorated, name_prefix: '')
  custom_target(input: probe, output: 'clshim-probe.exe', command: copy_file, build_by_default: true)
  custom_target(input: opencl_dll, output: 'OpenCL.dll', command: copy_file, build_by_default: true)
else
  executable('client_no_pie', client_sources, dependencies: test_dep, link_with: libopencl,
             c_args: ['-fno-pic', '-fno-pie'], link_args: '-no-pie')
  executable('wrong_calls', 'programs/wrong_calls.c', dependencies: test_dep, link_with: libopencl)
  shared_module('cut', 'mock/cut.c', dependencies: test_dep, link_with: config_lib, name_prefix: '')
  if cc.has_function('_dl_find_object') and get_option('b_sanitize') == 'none'
    shared_module('faults', 'mock/faults.c', name_prefix: '')
  endif
  subdir('bench')
  if get_option('fuzzers')
    subdir('fuzz')
  endif
endif
subdir('capture')
subdir('check')
subdir('compare')
subdir('modes')
