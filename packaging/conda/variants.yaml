c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
python_min: ["3.10"]
