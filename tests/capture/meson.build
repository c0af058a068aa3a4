if not on_windows
  executable('capture_script', 'script.c', 'script_memory.c', dependencies: test_dep,
             link_with: libopencl)
  executable('capture_parts', 'parts.c',
    objects: capture_layer.extract_objects('conditions.c', 'macros.c', 'sources.c', 'svm_index.c'),
    dependencies: [api_dep, store_dep],
  )
endif
