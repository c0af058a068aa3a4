loader_generated = custom_target(
  input: 'gen_loader.py',
  output: ['entries.c', 'entries.h', 'routes.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)
trace_generated = custom_target(
  input: 'trace/gen_trace.py',
  output: 'trace_wrappers.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)

loader_sources = files(
  'address.c', 'exports.c', 'layers.c', 'log.c', 'route.c', 'settings.c', 'sink.c', 'startup.c',
  'trace/trace.c',
)
loader_args = []
if (get_option('assembly') and cc.get_define('__x86_64__') != ''
    and cc.get_define('__ELF__') != '' and cc.sizeof('void *') == 8)
  loader_sources += files('exports_x86_64.S')
  loader_args += '-DEXPORTS_IN_ASSEMBLY'
endif

# nodelete: drivers and exit handlers keep pointers into the library after the host's dlclose.
libopencl = shared_library('OpenCL', loader_sources, loader_generated, trace_generated,
  c_args: loader_args,
  dependencies: icd_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,--version-script,' + api_generated[2].full_path(), '-Wl,-z,nodelete'],
  link_depends: api_generated[2],
  version: '1.0.0',
  install: true,
)
opencl_dep = declare_dependency(link_with: libopencl, dependencies: headers['opencl_headers'])
