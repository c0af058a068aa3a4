#include "system.h"

#include "console.h"
#include "files.h"
#include "os_file.h"
#include "os_process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char system_loader_name[] = "libOpenCL.so.1";
const char *const system_loader_alias = "libOpenCL.so";
const bool system_uses_pe = false;
const char *const system_loader_places[2] = {"../loader/libOpenCL.so.1",
                                             BIN_TO_LIB "/libOpenCL.so.1"};
const char *const system_capture_places[2] = {"launches/capture/libclshim-capture.so",
                                              BIN_TO_LIB "/clshim/libclshim-capture.so"};

const char *system_own_path(void)
{
    return real_path("/proc/self/exe");
}

void system_start(void)
{
}

const char *system_find_program(const char *name)
{
    const char *list = getenv("PATH");
    struct strings folders = strings_split(list ? list : "/bin:/usr/bin", ":");

    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i], *path = name;

        if (!*folder)
            folder = ".";
        if (!strchr(name, '/'))
            path = format("%s/%s", folder, name);
        if (os_file_kind(path) == OS_FILE_REGULAR && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

FILE *system_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

/* Reading gives the same words as the library does for a file that is unfit. */
const char *system_map(const char *path, size_t limit, size_t *size, struct cause *cause)
{
    int file = os_file_kind(path) == OS_FILE_REGULAR ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    void *data = MAP_FAILED;
    struct stat status;

    if (file >= 0 && fstat(file, &status) == 0 && (uint64_t)status.st_size <= limit) {
        *size = (size_t)status.st_size;
        data = *size ? mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    }
    os_cause(cause, errno);
    if (file >= 0)
        close(file);
    if (data != MAP_FAILED)
        return data;
    free(os_file_read(path, limit, size, cause));
    return NULL;
}

void system_unmap(const char *data, size_t size)
{
    if (size)
        munmap((void *)data, size);
}

const char *system_temporary_folder(void)
{
    const char *top = getenv("TMPDIR");
    char *path = format("%s/clshim-XXXXXX", top && *top ? top : "/tmp");

    if (!mkdtemp(path))
        exit(complain(EXIT_PROBLEMS, "cannot make a folder in %s: %s", folder_of(path),
                      strerror(errno)));
    return real_path(path);
}

bool system_remove(const char *path)
{
    return remove(path) == 0;
}
