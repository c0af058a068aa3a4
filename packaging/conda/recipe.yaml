schema_version: 1

context:
  # scripts/package takes it from meson.build.
  version: ${{ env.get("CLSHIM_VERSION") }}

package:
  name: clshim
  version: ${{ version }}

# conda-forge has neither uthash nor jsmn. The sdist brings them; a clone takes the build machine's.
source:
  path: ../..

build:
  number: 0
  skip: not linux
  script: build.sh
  python:
    # The module is plain Python, so one package serves every version.
    version_independent: true
  dynamic_linking:
    # With an RPATH, the loader would steer the system's drivers to the environment's libraries.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ stdlib('c') }}
    - meson
    - ninja
    - patchelf
    - python
  host:
    - opencl-headers
    - python ${{ python_min }}.*
    - xxhash
  run:
    - python >=${{ python_min }}
  ignore_run_exports:
    # xxHash is compiled in from its header, and nothing is linked against Python.
    from_package:
      - python
      - xxhash

tests:
  - script:
      - clshim --version
  - python:
      imports:
        - clshim
      pip_check: false

about:
  summary: An OpenCL ICD loader that says why a program fails, what is slow and which kernel is wrong
  description: |
    clshim replaces libOpenCL.so.1 for one program or for a whole environment. Its command and its
    Python module trace, profile, compare and check OpenCL programs.
  license: MIT AND Apache-2.0 AND BSD-1-Clause AND BSD-2-Clause
  license_file:
    - LICENSE
    - build-conda/NOTICES
