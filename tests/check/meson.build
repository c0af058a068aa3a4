executable('stager', 'stager.c', dependencies: test_dep, link_with: libopencl)

# Cross builds have no CLBlast.
clblast = cc.find_library('clblast', has_headers: 'clblast_c.h', required: false)
if clblast.found() and not meson.is_cross_build()
  executable('sgemv', 'sgemv.c', dependencies: [test_dep, clblast], link_with: libopencl)
endif
