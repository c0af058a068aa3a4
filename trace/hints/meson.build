hints_sources = files(
  '../checks/hints.c',
  'context_messages.c',
  'kernel_hints.c',
  'memory_hints.c',
  'other_hints.c',
  'program_hints.c',
  'questions.c',
)
