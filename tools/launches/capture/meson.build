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
  'below.c', 'builds.c', 'capture.c', 'chain.c', 'chosen.c', 'conditions.c', 'counts.c',
  'extensions.c', 'folder.c', 'kernels.c', 'known.c', 'launch_call.c', 'launch_file.c',
  'launch_memory.c', 'launches.c', 'layer.c', 'macros.c', 'objects.c', 'own_binaries.c',
  'programs.c', 'readback.c', 'recipe.c', 'sample.c', 'sources.c', 'stand_ins.c', 'svm_index.c',
  'unfinished.c', 'unset.c', 'uses.c', generated_hooks,
  dependencies: [api_dep, pending_layer_dep, store_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: capture_link_args,
  name_prefix: on_windows ? '' : 'lib',
  vs_module_defs: 'exports.def',
  install: true,
  install_dir: on_windows ? bin_dir : lib_dir / 'clshim',
)
