command_sources += files(
  'build.c',
  'kernel_run.c',
  'outputs.c',
  'packing.c',
  'replay_device.c',
  'rerun.c',
  'types.c',
  'worker.c',
)
