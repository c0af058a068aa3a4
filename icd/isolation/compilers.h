/* Knows an LLVM or a clang. Drivers and programs bring many builds of each, which have symbols and
 * options in common, and break each other without any error from the linker. */
#pragma once

#include "elf_tables.h"

enum compiler {
    COMPILER_LLVM,
    COMPILER_CLANG,
    COMPILER_NONE,
};

/* libLLVM-15.so and libLLVM.so.20, but not libLLVMSPIRVLib.so or libclang_rt.asan.so. */
enum compiler compiler_named(const char *path);

/* A function that shows one where it is built into something else. */
const char *compiler_function(enum compiler compiler);

/* Whether a library is this compiler, or has it built in; and the first that it is. */
bool compiler_is_in(enum compiler compiler, const char *path, const struct elf *elf);
enum compiler compiler_in(const char *path, const struct elf *elf);
