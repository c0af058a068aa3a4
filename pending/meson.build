# The model of unfinished commands, which the trace and the capture layer share.
pending_generated = custom_target(
  input: 'gen_pending.py',
  output: ['shapes.c', 'layer_hooks.c'],
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: api_sources,
  env: generator_env,
)

pending_lib = static_library('pending',
  'callbacks.c', 'calls.c', 'holds.c', 'pending.c', 'records.c', 'state.c', pending_generated[0],
  c_args: compact_args + cc.get_supported_arguments('-Os'),
  dependencies: [api_dep, platform_dep],
  gnu_symbol_visibility: 'hidden',
)
pending_dep = declare_dependency(
  include_directories: '.',
  dependencies: [api_dep, platform_dep],
  link_with: pending_lib,
)

pending_layer_dep = declare_dependency(
  dependencies: pending_dep,
  link_with: static_library('pending_layer', 'layer.c', pending_generated[1],
    dependencies: pending_dep,
    gnu_symbol_visibility: 'hidden',
  ),
)
