if cc.has_function('mallinfo2')
  foreach name : ['calls', 'captures', 'check', 'launches', 'replay', 'startup', 'tracing']
    executable('bench_' + name, name + '.c', dependencies: test_dep, link_with: libopencl,
               link_args: '-Wl,-z,now')
  endforeach
endif
