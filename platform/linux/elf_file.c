#include "elf_file.h"

#include "elf_symbols.h"
#include "heap.h"
#include "self.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Why a file is of no use. */
struct flaw {
    enum os_load_fault fault;
    const char *words; /* NULL if it could not be examined */
};

enum {
    EXCERPT_SIZE = 16 * 1024,
    LARGEST_SMALL_FILE = 512 * 1024,
    LARGEST_DYNAMIC_SECTION = 1024,
};

/* A small library has its tables at its start. Reading them is much cheaper than a mapping. */
static bool read_excerpt(struct elf *elf, int file, size_t file_size)
{
    char *data = NULL;
    size_t dynamic_size;

    if (file_size <= LARGEST_SMALL_FILE)
        data = heap_get(EXCERPT_SIZE + LARGEST_DYNAMIC_SECTION);
    if (!data)
        return false;

    ssize_t size = pread(file, data, EXCERPT_SIZE, 0);
    if (size > 0 && elf_begin_excerpt(elf, data, (size_t)size, file_size, &dynamic_size) &&
        dynamic_size <= LARGEST_DYNAMIC_SECTION &&
        pread(file, data + size, dynamic_size, (off_t)elf->dynamic) == (ssize_t)dynamic_size &&
        elf_end_excerpt(elf, dynamic_size))
        return true;
    free(data);
    *elf = (struct elf){0};
    return false;
}

/* Valgrind takes a file that is mapped as readable for a library that is being loaded, and aborts
 * if the real load later overlaps it. It takes no notice of a change of protection. */
static void *map_for_reading(int file, size_t size)
{
    void *data = mmap(NULL, size, PROT_NONE, MAP_PRIVATE, file, 0);

    if (data == MAP_FAILED)
        return NULL;
    if (mprotect(data, size, PROT_READ) == 0)
        return data;
    munmap(data, size);
    return NULL;
}

/* NULL if the file is sound, or cannot be read and `elf` is left zeroed. */
static const char *read_file(struct elf *elf, int file)
{
    struct stat status;

    if (fstat(file, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (!status.st_size)
        return "the file is empty";

    size_t size = (size_t)status.st_size;
    if (size != (uint64_t)status.st_size || read_excerpt(elf, file, size))
        return NULL;

    void *data = map_for_reading(file, size);
    if (!data)
        return NULL;
    return elf_open(elf, data, size);
}

static const char *misfit_of(const struct elf *elf)
{
    bool is_big_endian = __ehdr_start.e_ident[EI_DATA] == ELFDATA2MSB;

    if (elf->word < sizeof(void *))
        return "it is 32-bit and this program is 64-bit";
    if (elf->word > sizeof(void *))
        return "it is 64-bit and this program is 32-bit";
    if (elf->machine != __ehdr_start.e_machine || elf->is_big_endian != is_big_endian)
        return "it is built for another processor";
    return NULL;
}

static bool examine(struct elf *elf, const char *path, struct flaw *flaw)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

    *elf = (struct elf){0};
    *flaw = (struct flaw){.fault = OS_LOAD_NOT_A_LIBRARY};
    if (file < 0)
        return false;
    flaw->words = read_file(elf, file);
    close(file);
    if (elf->word && misfit_of(elf))
        *flaw = (struct flaw){OS_LOAD_WRONG_ARCHITECTURE, misfit_of(elf)};
    if (flaw->words)
        elf_file_close(elf);
    return elf->start != 0;
}

bool elf_file_open(struct elf *elf, const char *path)
{
    struct flaw flaw;

    return examine(elf, path, &flaw);
}

void elf_file_close(struct elf *elf)
{
    if (elf->is_excerpt)
        free((void *)elf->start);
    else if (elf->start)
        munmap((void *)elf->start, elf->size);
    *elf = (struct elf){0};
}

bool elf_file_check(const char *path, enum os_load_fault *fault, struct cause *cause)
{
    struct elf elf;
    struct flaw flaw;

    examine(&elf, path, &flaw);
    elf_file_close(&elf);
    if (!flaw.words)
        return true;
    *fault = flaw.fault;
    return cause_set(cause, "%s", flaw.words);
}

bool elf_file_fits(const char *path)
{
    struct elf elf;
    bool fits = elf_file_open(&elf, path);

    elf_file_close(&elf);
    return fits;
}

bool elf_file_defines(const char *path, const char *symbol)
{
    struct elf elf;
    bool defines = elf_file_open(&elf, path) && elf_defines(&elf, symbol, NULL);

    elf_file_close(&elf);
    return defines;
}
