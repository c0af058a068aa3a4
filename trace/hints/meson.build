hints_sources = files(
  '../checks/hints.c',
)
