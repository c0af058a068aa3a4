command_sources += files(
  'doctor.c',
  'evidence/dependencies.c',
  'evidence/installed_drivers.c',
  'evidence/installed_sites.c',
  'evidence/joint_trials.c',
  'evidence/loader_search.c',
  'evidence/misses.c',
  'evidence/process_opencl.c',
  'evidence/registration_files.c',
  'evidence/test_kernel.c',
  'evidence/trial.c',
  'evidence/trial_child.c',
  'evidence/tried_drivers.c',
  'evidence/variable_trials.c',
  'evidence/variables.c',
  'examine_drivers.c',
  'examine_file.c',
  'examine_process.c',
  'examine_system.c',
  'knowledge/gpu_models.c',
  'knowledge/sandboxes.c',
  'knowledge/symptoms.c',
  'knowledge/vendors.c',
  'report/describe.c',
  'report/facts.c',
  'report/findings.c',
  'report/print.c',
  'rules/advice.c',
  'rules/driver_clashes.c',
  'rules/driver_faults.c',
  'rules/duplicate_devices.c',
  'rules/file_needs.c',
  'rules/hardware.c',
  'rules/installation.c',
  'rules/loaders.c',
  'rules/other_loader.c',
  'rules/refusals.c',
  'rules/registrations.c',
  'rules/running_process.c',
  'rules/unregistered_drivers.c',
  'rules/unserved_gpus.c',
)
foreach part : [
  'evidence/adoption',
  'evidence/barriers',
  'evidence/channel',
  'evidence/machine',
  'evidence/processes',
  'evidence/watchers',
]
  command_sources += files('@0@_@1@.c'.format(part, system))
endforeach
if not on_windows
  command_sources += files(
    'evidence/accounts.c',
    'evidence/kernel_files.c',
    'evidence/syscall_watch.c',
  )
endif
if has_tools
  command_sources += files(
    'examine_program.c',
    'evidence/rerun_trials.c',
    'evidence/run_calls.c',
    'evidence/run_monitor.c',
    'evidence/run_record.c',
    'rules/failed_calls.c',
    'rules/program_drivers.c',
    'rules/program_ending.c',
  )
else
  command_sources += files('absent.c')
endif
