/* Reading files and folders. */
#include "cause.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *platform_path_expand(const char *path)
{
    return text_copy(path);
}

char *platform_path_resolve(const char *path)
{
    return realpath(path, NULL);
}

size_t platform_list_first(const char *list)
{
    return strcspn(list, ":");
}

enum platform_file_kind platform_file_kind(const char *path)
{
    struct stat status;

    /* After a fault, the file may well be there, and reading it gives the reason. */
    if (stat(path, &status) != 0)
        return errno == EIO || errno == ENOMEM || errno == ESTALE ? PLATFORM_FILE_OTHER
                                                                  : PLATFORM_FILE_MISSING;
    if (S_ISREG(status.st_mode))
        return PLATFORM_FILE_REGULAR;
    return S_ISDIR(status.st_mode) ? PLATFORM_FILE_FOLDER : PLATFORM_FILE_OTHER;
}

/* Looks before opening, since merely opening a device can have effects. */
static bool is_small_regular_file(const char *path, size_t limit, struct stat *status,
                                  struct platform_cause *cause)
{
    if (stat(path, status) != 0) {
        int error = errno;

        if (error == ENOENT && lstat(path, status) == 0)
            return cause_set(cause, "it is a link to a file that does not exist");
        return cause_set_system(cause, error);
    }
    if (!S_ISREG(status->st_mode))
        return cause_set(cause, "it is not a regular file");
    if ((uint64_t)status->st_size > limit)
        return cause_set(cause, "it is larger than %zu KiB", limit / 1024);
    return true;
}

static bool read_all(const char *path, char *data, size_t *size, struct platform_cause *cause)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    size_t done = 0;
    int error = 0;

    if (file < 0)
        return cause_set_system(cause, errno);
    while (done < *size && !error) {
        ssize_t count = read(file, data + done, *size - done);

        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    close(file);
    *size = done;
    return !error || cause_set_system(cause, error);
}

char *platform_file_read(const char *path, size_t limit, size_t *size, struct platform_cause *cause)
{
    struct stat status;

    if (!is_small_regular_file(path, limit, &status, cause))
        return NULL;
    *size = (size_t)status.st_size;

    char *data = heap_get(*size + 1);
    if (!data) {
        cause_set_system(cause, ENOMEM);
    } else if (!read_all(path, data, size, cause)) {
        free(data);
        data = NULL;
    }
    return data;
}

bool platform_folder_list(const char *path, platform_name_visitor *visit, void *context,
                          struct platform_cause *cause)
{
    DIR *folder = opendir(path);

    if (!folder)
        return cause_set_system(cause, errno);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            break;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    }

    int error = errno;
    closedir(folder);
    return !error || cause_set_system(cause, error);
}
