/* The look that the loader takes at a driver's ELF file before opening it. */
#include "elf_symbols.h"
#include "elf_versions.h"
#include "fuzz.h"
#include "linux/elf_file.h"
#include "os_library.h"

#include <link.h>

static bool was_opened;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__wrap_dlopen(const char *path, int flags);

/* Nothing that a fuzzer made may be run. */
void *__wrap_dlopen(const char *path, int flags)
{
    (void)path, (void)flags;
    was_opened = true;
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void read_tables(const char *data, size_t size)
{
    struct elf elf;

    if (!elf_file_open(&elf, fuzz_file("a.so", data, size)))
        return;

    const char *names[] = {elf_name(&elf, ELF_SONAME), elf_name(&elf, ELF_NEEDED),
                           elf_symbol_at(&elf, 1).name, elf_symbol_version(&elf, 1)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i] || !*names[i])
            continue;
        REQUIRE(text_holds(data, size, names[i]));
        elf_defines(&elf, names[i], names[i]);
        elf_defines_version(&elf, names[i]);
        elf_lacking_version(&elf, names[i], &elf);
    }
    REQUIRE(elf_symbol_count(&elf) < size);
    elf_file_close(&elf);
}

void fuzz_one(const char *data, size_t size, const char *text)
{
    enum os_load_fault fault;
    struct cause cause;
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;

    (void)text;

    read_tables(data, size);
    was_opened = false;
    REQUIRE(!os_library_open(fuzz_file("a.so", data, size), &fault, &cause) && *cause.text);
    if (!was_opened)
        return;

    /* Mapping a segment that is not wholly in the file would end in SIGBUS. */
    memcpy(&header, data, sizeof header);
    for (size_t i = 0; i < header.e_phnum && i < 32; i++) {
        memcpy(&segment, data + header.e_phoff + i * sizeof segment, sizeof segment);
        REQUIRE(segment.p_type != PT_LOAD || !segment.p_filesz ||
                (segment.p_filesz <= size && segment.p_offset <= size - segment.p_filesz));
    }
}
