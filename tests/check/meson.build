executable('stager', 'stager.c', dependencies: test_dep, link_with: libopencl)
