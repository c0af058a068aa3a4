#include "elf_view.h"

#include "elf_file.h"

#include <sys/stat.h>

bool elf_view_open(struct elf_view *view, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !elf_file_open(&view->elf, path))
        return false;
    view->device = status.st_dev;
    view->inode = status.st_ino;
    return true;
}

void elf_view_close(struct elf_view *view)
{
    elf_file_close(&view->elf);
}

bool elf_view_is_of(const struct elf_view *view, const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && status.st_dev == view->device &&
           status.st_ino == view->inode;
}

const char *elf_view_name(const struct elf_view *view, long tag, size_t index)
{
    size_t cursor = 0;

    while (index--)
        elf_next_name(&view->elf, (unsigned)tag, &cursor);
    return elf_next_name(&view->elf, (unsigned)tag, &cursor);
}

bool elf_view_defines_symbol(const struct elf_view *view, const char *name)
{
    return elf_defines(&view->elf, name, NULL);
}

bool elf_view_defines_version(const struct elf_view *view, const char *name)
{
    return elf_defines_version(&view->elf, name);
}

bool elf_view_satisfies(const struct elf_view *library, const char *name,
                        const struct elf_view *user)
{
    return !elf_lacking_version(&library->elf, name, &user->elf);
}
