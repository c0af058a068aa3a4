#include "elf_file.h"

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

static const void *map_file(const char *path, size_t *size, struct flaw *flaw)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    void *data = MAP_FAILED;
    struct stat status;

    if (file < 0)
        return NULL;
    if (fstat(file, &status) == 0) {
        *size = (size_t)status.st_size;
        if (!S_ISREG(status.st_mode))
            flaw->words = "it is not a regular file";
        else if (!status.st_size)
            flaw->words = "the file is empty";
        else if (*size == (uint64_t)status.st_size)
            data = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0);
    }
    close(file);
    if (data == MAP_FAILED)
        return NULL;
    return data;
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
    size_t size;

    *elf = (struct elf){0};
    *flaw = (struct flaw){.fault = OS_LOAD_NOT_A_LIBRARY};

    const void *data = map_file(path, &size, flaw);
    if (!data)
        return false;
    flaw->words = elf_open(elf, data, size);
    if (elf->word && misfit_of(elf))
        *flaw = (struct flaw){OS_LOAD_WRONG_ARCHITECTURE, misfit_of(elf)};
    if (flaw->words)
        elf_file_close(elf);
    return !flaw->words;
}

bool elf_file_open(struct elf *elf, const char *path)
{
    struct flaw flaw;

    return examine(elf, path, &flaw);
}

void elf_file_close(struct elf *elf)
{
    if (elf->start)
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
