/* Reads an ELF program or library through its dynamic segment, as the dynamic linker does.
 *
 * It takes the bytes of a file of either word size and byte order, and trusts none of them: what
 * lies outside them reads as zero, and a damaged string as "". It also takes an image that is
 * loaded in this process. Nothing is allocated, and every string points into what is read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The format's own numbers, for a system without <elf.h>. */
enum {
    ELF_NEEDED = 1,
    ELF_SONAME = 14,
    ELF_RPATH = 15,
    ELF_RUNPATH = 29,
};

enum elf_table {
    ELF_STRINGS,
    ELF_SYMBOLS,
    ELF_HASH,
    ELF_GNU_HASH,
    ELF_SYMBOL_VERSIONS,
    ELF_DEFINED_VERSIONS,
    ELF_NEEDED_VERSIONS,
    ELF_TABLES
};

/* Positions count from `start`, and 0 means that there is no such thing. For a loaded image `start`
 * is 0, so they are addresses. */
struct elf {
    uintptr_t start;
    size_t size;
    size_t word; /* 4 or 8; 0 if even the header cannot be read */
    bool is_big_endian;
    bool is_excerpt;
    unsigned machine;
    size_t segments, segment_count;
    size_t interpreter, dynamic, tables[ELF_TABLES];
};

/* NULL, or what is wrong with the file. */
const char *elf_open(struct elf *elf, const void *data, size_t size);

/* The same for a file of which only the first `size` bytes are at hand, in two steps. The first
 * says where the dynamic section lies in the file. The caller appends that, and gives its size to
 * the second. Each returns false unless the file is sound, and its tables lie in those bytes. */
bool elf_begin_excerpt(struct elf *elf, const void *data, size_t size, size_t file_size,
                       size_t *dynamic_size);
bool elf_end_excerpt(struct elf *elf, size_t dynamic_size);

/* `base` is what the dynamic linker adds to the image's addresses. */
void elf_open_loaded(struct elf *elf, const void *dynamic, uintptr_t base);

/* A loaded image's soname, or "". Quick enough to ask of every image. */
const char *elf_loaded_soname(const void *dynamic, uintptr_t base);

/* The program's dynamic linker, or NULL. */
const char *elf_interpreter(const struct elf *elf);

/* The first string with a tag such as ELF_SONAME, or NULL. */
const char *elf_name(const struct elf *elf, unsigned tag);

/* The next one, or NULL past the last. `*cursor` starts as 0. */
const char *elf_next_name(const struct elf *elf, unsigned tag, size_t *cursor);

/* For the readers of single tables. A number that is too large for this process reads as SIZE_MAX,
 * which lies outside any file too. */
size_t elf_number(const struct elf *elf, size_t at, size_t width);
size_t elf_word(const struct elf *elf, size_t at);

/* The string whose place in the table of strings is written at `at`. */
const char *elf_string(const struct elf *elf, size_t at, size_t width);
