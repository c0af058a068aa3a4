# What other projects' builds find the library by.

header_folder = get_option('opencl_headers')
if header_folder != ''
  header_folder = meson.project_source_root() / header_folder
endif

import('pkgconfig').generate(
  name: 'OpenCL',
  description: 'The clshim OpenCL ICD loader',
  version: api_version,
  libraries: ['-L${libdir}', '-lOpenCL'],
  extra_cflags: header_folder == '' ? [] : ['-I' + header_folder],
  subdirs: '.',
)

lib_to_bin = run_command(python, '-c', relative_path, get_option('prefix') / get_option('bindir'),
                         get_option('prefix') / get_option('libdir'), check: true)
foreach name : ['OpenCLICDLoaderConfig.cmake', 'OpenCLICDLoaderConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'API_VERSION': api_version,
      'HEADER_FOLDER': header_folder.replace('\\', '/'),
      'LIB_TO_BIN': lib_to_bin.stdout().strip().replace('\\', '/'),
      'POINTER_SIZE': cc.sizeof('void *'),
    },
    install_dir: get_option('libdir') / 'cmake/OpenCLICDLoader',
  )
endforeach
