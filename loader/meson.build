loader_generated = custom_target(
  input: 'gen_loader.py',
  output: ['entries.c', 'entries.h', 'routes.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)

# What the clshim command shares with the library.
layers_lib = static_library('layers', 'layers.c',
  c_args: small_args, dependencies: icd_dep, gnu_symbol_visibility: 'hidden')
library_parts += layers_lib
layers_dep = declare_dependency(
  include_directories: '.',
  dependencies: icd_dep,
  link_with: layers_lib,
)

# What runs only at start-up, or seldom after it.
starting_lib = static_library('starting',
  'device_choice.c', 'lifetime.c', 'loader_functions.c', 'log.c', 'startup.c',
  c_args: small_args,
  dependencies: [layers_dep, trace_dep.partial_dependency(includes: true)],
  gnu_symbol_visibility: 'hidden',
)

loader_sources = files('first_scan.c', 'gates.c', 'route.c')
if get_option('fallback').allowed()
  loader_sources += files(
    'fallback/commands.c', 'fallback/creators.c', 'fallback/fallback.c', 'fallback/queries.c',
  )
else
  loader_sources += files('fallback/absent.c')
endif
loader_args = []
if (get_option('assembly') and cc.get_define('__x86_64__') != ''
    and cc.get_define('__ELF__') != '' and cc.sizeof('void *') == 8)
  loader_sources += files('entries_x86_64.S')
  loader_args += '-DEXPORTS_IN_ASSEMBLY'
endif

loader_options = {
  'sources': [loader_sources, loader_generated],
  'objects': starting_lib.extract_all_objects(recursive: false),
  'c_args': loader_args,
  'dependencies': [layers_dep, librarys_probe_dep, trace_dep],
  'gnu_symbol_visibility': 'hidden',
}

if builds_static
  # One object, in which every name but OpenCL's is made local.
  static_opencl = custom_target(
    input: [static_library('loader', kwargs: loader_options), library_parts],
    output: 'libOpenCL.a',
    command: [python, files('gen_archive.py'), '@OUTPUT@', '\t'.join(cc.cmd_array()), '@INPUT@'],
    install: true,
    install_dir: lib_dir,
  )
  opencl_dep = declare_dependency(link_with: static_opencl, version: api_version,
                                  dependencies: [headers['opencl_headers'], system_deps])
endif
if not builds_shared
  subdir_done()
endif

if not on_windows
  # nodelete: drivers and exit handlers keep pointers into the library after the host's dlclose.
  # A wheel cannot hold links, so there the file is named by its soname.
  libopencl = shared_library('OpenCL',
    link_args: ['-Wl,--version-script,' + api_generated[2].full_path(), '-Wl,-z,nodelete',
                '-Wl,--gc-sections'],
    link_depends: api_generated[2],
    install: true,
    install_dir: lib_dir,
    kwargs: loader_options + (is_wheel ? {'soversion': '1'} : {'version': '1.0.0'}),
  )
else
  version_resource = import('windows').compile_resources(configure_file(
    input: meson.project_source_root() / 'platform/windows/version.rc.in',
    output: 'version.rc',
    configuration: {
      'API_VERSION': api_version,
      'API_NUMBERS': api_version.replace('.', ','),
      'VERSION': meson.project_version(),
      'VERSION_NUMBERS': meson.project_version().replace('.', ','),
    },
  ))

  # On i686, callers link against clFoo@N and the DLL exports clFoo. The linker's own import library
  # cannot say that, so the DLL is linked under a private name and dlltool writes the real ones.
  linked = shared_library('linked', version_resource,
    link_args: host_machine.cpu_family() == 'x86' and not has_msvc_abi ? '-Wl,--kill-at' : [],
    vs_module_defs: dll_definitions,
    kwargs: loader_options,
  )
  opencl_dll = custom_target(input: linked, output: 'OpenCL.dll', command: copy_file,
                             install: true, install_dir: bin_dir)

  # Microsoft's linker wants the short import format, which GNU's tools do not write.
  machine = {'x86': 'i386', 'aarch64': 'arm64'}.get(host_machine.cpu_family(), 'i386:x86-64')
  dlltools = {
    'OpenCL.lib': find_program('llvm-dlltool', native: true, required: has_msvc_abi),
  }
  if not has_msvc_abi
    dlltools += {'libOpenCL.dll.a': find_program('dlltool')}
  endif
  foreach name, dlltool : dlltools
    if not dlltool.found()
      warning('llvm-dlltool was not found, so there is no OpenCL.lib for MSVC. Install llvm.')
      continue
    endif
    import_library = custom_target(
      input: dll_definitions,
      output: name,
      command: [dlltool, '-k', '-d', '@INPUT@', '-l', '@OUTPUT@', '-m', machine],
      install: not is_wheel,
      install_dir: lib_dir,
    )
    if name.endswith('.lib') == has_msvc_abi
      libopencl = import_library
    endif
  endforeach
endif
opencl_dep = declare_dependency(link_with: libopencl, dependencies: headers['opencl_headers'],
                                version: api_version)

# musl takes no notice of sonames, so a driver that asks for the loader by name must find this one.
beside_library = on_windows or has_glibc ? '' : '$ORIGIN:$ORIGIN/..'

# The library looks for this beside itself, and in a folder of its own beside itself.
probe = executable('clshim-probe', probe_main, program_resources,
  build_rpath: beside_library,
  install_rpath: beside_library,
  dependencies: probe_dep,
  install: true,
  install_dir: on_windows ? bin_dir : lib_dir / 'clshim',
)
