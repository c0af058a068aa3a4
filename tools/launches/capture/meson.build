generated_hooks = custom_target(
  input: 'gen_hooks.py',
  output: 'generated_hooks.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)

capture_link_args = on_windows ? [] : ['-Wl,-z,nodelete', '-Wl,--gc-sections']
if on_windows and host_machine.cpu_family() == 'x86' and not has_msvc_abi
  capture_link_args += '-Wl,--enable-stdcall-fixup'
endif
capture_layer = shared_module('clshim-capture',
  'below.c', 'folder.c', 'globals.c', 'objects.c', 'kernels.c', 'known.c', 'launches.c', 'layer.c',
  'programs.c', 'recipe.c', 'launch_memory.c', 'readback.c', 'waiting.c', generated_hooks,
  dependencies: [api_dep, store_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: capture_link_args,
  name_prefix: on_windows ? '' : 'lib',
  vs_module_defs: 'exports.def',
  install: true,
  install_dir: on_windows ? bin_dir : lib_dir / 'clshim',
)
