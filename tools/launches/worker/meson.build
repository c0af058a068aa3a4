command_sources += files(
  'build.c',
  'judge.c',
  'kernel_run.c',
  'replay_device.c',
  'rerun.c',
  'types.c',
)
