command_sources += files(
  'evidence/examine.c',
  'evidence/kernel.c',
  'evidence/knowledge.c',
  'rules/causes.c',
  'rules/chosen.c',
  'rules/company.c',
  'rules/cures.c',
  'rules/doctor.c',
  'rules/drivers.c',
  'rules/facts.c',
  'rules/file.c',
  'rules/findings.c',
  'rules/foreseen.c',
  'rules/hardware.c',
  'rules/installation.c',
  'rules/loaders.c',
  'rules/patient.c',
  'rules/print.c',
  'rules/process.c',
  'rules/registrations.c',
  'rules/trial.c',
  'rules/twins.c',
  'rules/winner.c',
)
foreach part : ['evidence/machine', 'evidence/nodes', 'evidence/watch']
  command_sources += files('@0@_@1@.c'.format(part, system))
endforeach
if not on_windows
  command_sources += files('evidence/misses.c')
endif
if has_tools
  command_sources += files('rules/program.c', 'rules/witness.c')
else
  command_sources += files('rules/absent.c')
endif
