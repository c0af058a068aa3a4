fuzz_lib = static_library('fuzz', 'fuzz.c', dependencies: cli_dep)
librarys_own = {
  'escape': libopencl.extract_objects('trace/record.c'),
  'globs': libopencl.extract_all_objects(recursive: false),
}

foreach name : ['elf', 'escape', 'globs', 'icd', 'library', 'pe', 'settings', 'stores', 'version']
  executable('fuzz_' + name, name + '.c',
    objects: librarys_own.get(name, []),
    link_whole: fuzz_lib,
    link_args: ['-fsanitize=fuzzer', name == 'library' ? '-Wl,--wrap=dlopen' : []],
    dependencies: cli_dep,
  )
endforeach
