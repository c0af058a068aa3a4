fuzz_lib = static_library('fuzz', 'fuzz.c', dependencies: command_dep)

foreach name : ['capture', 'elf', 'escape', 'globs', 'icd', 'library', 'pe', 'settings', 'stores',
                'version']
  executable('fuzz_' + name, name + '.c',
    link_whole: fuzz_lib,
    link_args: ['-fsanitize=fuzzer', name == 'library' ? '-Wl,--wrap=dlopen' : []],
    dependencies: [command_dep, trace_dep],
  )
endforeach
