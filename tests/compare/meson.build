if has_tools and not on_windows
  executable('grader', 'grader.c', dependencies: command_dep)
endif
