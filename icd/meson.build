icd_stubs = custom_target(
  input: 'gen_stubs.py',
  output: 'stubs.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)

# The leaves are the files beneath which no code of a driver or of the program ever runs.
isolation_sources = []
isolation_leaves = files('isolation/wish.c')
isolation_args = []
if on_windows or not get_option('isolation').allowed()
  isolation_sources += files('isolation/absent.c')
  isolation_args += '-DISOLATION_IS_IMPOSSIBLE=@0@'.format(on_windows.to_int())
else
  isolation_sources += files('isolation/isolation_linux.c')
  isolation_leaves += files(
    'isolation/binding.c', 'isolation/closure.c', 'isolation/compilers.c', 'isolation/foresight.c',
    'isolation/member.c', 'isolation/other_drivers.c',
  )
  if has_glibc and cc.sizeof('void *') == 8 and host_machine.cpu_family() in ['x86_64', 'aarch64']
    isolation_sources += files(
      'isolation/destructors.c', 'isolation/generated.c', 'isolation/hooks.c', 'isolation/loading.c',
      'isolation/space.c', 'isolation/hooks_@0@.S'.format(host_machine.cpu_family()),
    )
    isolation_leaves += files(
      'isolation/globals.c', 'isolation/imports.c', 'isolation/link_maps.c', 'isolation/mirrors.c',
      'isolation/sharing.c', 'isolation/stand_in.c',
    )
  else
    isolation_sources += files('isolation/space_absent.c')
  endif
endif

leaf_objects = static_library('leaves', isolation_leaves,
  c_args: leaf_args,
  dependencies: [api_dep, settings_dep],
  gnu_symbol_visibility: 'hidden',
).extract_all_objects(recursive: false)

subdir('discovery')

# What runs only while drivers are found and opened.
loading_objects = static_library('loading',
  'admit.c', 'driver.c', 'lone.c', 'order.c', 'plan.c', 'signal_watch.c', 'survey.c', 'version.c',
  discovery_sources,
  isolation_sources,
  c_args: [small_args, isolation_args],
  dependencies: [api_dep, settings_dep],
  gnu_symbol_visibility: 'hidden',
).extract_all_objects(recursive: false)

icd_lib = static_library('icd',
  'address.c', 'admit_platform.c', 'devices.c', 'origin.c', 'roster.c', 'server.c', 'slots.c',
  'subject.c', icd_stubs,
  objects: [leaf_objects, loading_objects],
  c_args: compact_args,
  dependencies: [api_dep, settings_dep],
  gnu_symbol_visibility: 'hidden',
)
library_parts += icd_lib
icd_dep = declare_dependency(
  include_directories: '.',
  dependencies: [api_dep, settings_dep],
  link_with: icd_lib,
)

# The command probes even where the library does not.
probe_lib = static_library('probe',
  'probe/follow.c', 'probe/helper.c', 'probe/probe.c', 'probe/trials.c', 'probe/verdicts.c',
  c_args: compact_args,
  dependencies: icd_dep,
  gnu_symbol_visibility: 'hidden',
)
probe_dep = declare_dependency(
  dependencies: icd_dep,
  link_with: probe_lib,
)
if get_option('probe').allowed()
  librarys_probe_dep = probe_dep
  library_parts += probe_lib
else
  librarys_probe_dep = declare_dependency(sources: files('probe/absent.c'))
endif

subdir('probe')
