saxpy = executable('saxpy', 'saxpy.c', dependencies: opencl_dep)
