command_sources += files(
  'evidence/trial_child.c',
  'evidence/test_kernel.c',
  'evidence/vendors.c',
  'rules/driver_faults.c',
  'rules/settings_in_force.c',
  'rules/driver_clashes.c',
  'evidence/variable_trials.c',
  'doctor.c',
  'examine_drivers.c',
  'report/facts.c',
  'examine_file.c',
  'report/findings.c',
  'rules/driver_needs.c',
  'rules/hardware.c',
  'rules/installation.c',
  'rules/loaders.c',
  'evidence/tried_drivers.c',
  'report/print.c',
  'examine_process.c',
  'rules/registrations.c',
  'evidence/trial.c',
  'rules/duplicate_devices.c',
  'rules/other_loader.c',
)
foreach part : ['evidence/machine', 'evidence/nodes', 'evidence/syscall_watch']
  command_sources += files('@0@_@1@.c'.format(part, system))
endforeach
if not on_windows
  command_sources += files('evidence/misses.c')
endif
if has_tools
  command_sources += files('examine_program.c', 'evidence/run_monitor.c')
else
  command_sources += files('absent.c')
endif
