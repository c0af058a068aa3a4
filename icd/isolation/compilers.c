#include "compilers.h"

#include "elf_symbols.h"
#include "os_path.h"
#include "text.h"

static const struct {
    char prefix[12], function[48];
} known[COMPILER_NONE] = {
    [COMPILER_LLVM] = {"libLLVM", "LLVMContextCreate"},
    [COMPILER_CLANG] = {"libclang", "_ZN5clang16CompilerInstance16createASTContextEv"},
};

enum compiler compiler_named(const char *path)
{
    const char *name = os_path_name(path);

    for (enum compiler compiler = 0; compiler < COMPILER_NONE; compiler++) {
        size_t length = strlen(known[compiler].prefix);

        if (text_starts_with(name, known[compiler].prefix) &&
            (name[length] == '-' || name[length] == '.'))
            return compiler;
    }
    return COMPILER_NONE;
}

const char *compiler_function(enum compiler compiler)
{
    return known[compiler].function;
}

bool compiler_is_in(enum compiler compiler, const char *path, const struct elf *elf)
{
    return compiler_named(path) == compiler || elf_defines(elf, known[compiler].function, NULL);
}

enum compiler compiler_in(const char *path, const struct elf *elf)
{
    enum compiler compiler = 0;

    while (compiler < COMPILER_NONE && !compiler_is_in(compiler, path, elf))
        compiler++;
    return compiler;
}
