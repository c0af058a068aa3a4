/* An output file that other processes may be appending to, renaming or cutting short. */
#include "os_process.h"
#include "os_thread.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    QUICK_TRIES = 100,
    PATIENCE_MS = 2000,
};

const bool os_output_replaces_mapped = true;

static bool describes(const struct stat *status, const struct os_output *output)
{
    return S_ISREG(status->st_mode) && status->st_dev == output->device &&
           status->st_ino == output->inode;
}

static bool is_same_file(const struct os_output *output, int file)
{
    struct stat status;

    return fstat(file, &status) == 0 && describes(&status, output);
}

/* A record lock, unlike flock, belongs to the process, so it also excludes a forked child. */
static bool set_lock(const struct os_output *output, short type)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_len = 1};

    return fcntl(output->file, F_SETLK, &lock) == 0;
}

bool os_output_take(struct os_output *output, const char *path, struct cause *cause)
{
    errno = 0;
    if (!is_same_file(output, output->file))
        return errno ? os_cause(cause, errno) : cause_set(cause, "it is not a regular file");
    if (is_same_file(output, STDOUT_FILENO) || is_same_file(output, STDERR_FILENO))
        return cause_set(cause, "it is one of the program's standard streams");

    int file = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file < 0)
        return os_cause(cause, errno);

    errno = ESTALE; /* if the path has come to mean another file */
    bool is_usable = (is_same_file(output, file) && dup3(file, output->file, O_CLOEXEC) >= 0 &&
                      set_lock(output, F_UNLCK)) ||
                     os_cause(cause, errno);
    close(file);
    return is_usable;
}

/* A process that has given up its rights may be unable to look. */
bool os_output_is_at(struct os_output *output, const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? describes(&status, output) : errno != ENOENT;
}

bool os_output_size(struct os_output *output, uint64_t *size)
{
    struct stat status;

#ifdef STATX_SIZE
    /* Once a file's times have been asked for, Linux 6.13 and later store them at its next write,
     * which doubles the cost of that. Old containers forbid this call. */
    struct statx brief;

    if (statx(output->file, "", AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_SIZE, &brief) == 0) {
        *size = brief.stx_size;
        return S_ISREG(brief.stx_mode) && brief.stx_ino == output->inode &&
               makedev(brief.stx_dev_major, brief.stx_dev_minor) == output->device;
    }
#endif
    if (fstat(output->file, &status) != 0 || !describes(&status, output))
        return false;
    *size = (uint64_t)status.st_size;
    return true;
}

bool os_output_append(struct os_output *output, const char *data, size_t size, struct cause *cause)
{
    int error = output_write_all(output->file, data, size);

    if (error == EFBIG)
        output_swallow(SIGXFSZ);
    return !error || os_cause(cause, error);
}

bool os_output_read(struct os_output *output, uint64_t offset, char *data, size_t size)
{
    return pread(output->file, data, size, (off_t)offset) == (ssize_t)size;
}

bool os_output_shorten(struct os_output *output, uint64_t size)
{
    return ftruncate(output->file, (off_t)size) == 0;
}

bool os_output_lock(struct os_output *output)
{
    if (!output_is_still_open(output))
        return false;
    for (int tries = 0; !set_lock(output, F_WRLCK); tries++) {
        if (errno != EAGAIN && errno != EACCES)
            return false;
        output->is_lock_stuck |= tries == QUICK_TRIES + PATIENCE_MS;
        if (output->is_lock_stuck)
            return false;
        if (tries < QUICK_TRIES)
            os_yield();
        else
            os_sleep_ms(1);
    }
    output->is_lock_stuck = false;
    return true;
}

void os_output_unlock(struct os_output *output)
{
    if (output_is_still_open(output))
        set_lock(output, F_UNLCK);
}

uint64_t os_output_position(struct os_output *output, struct cause *cause)
{
    off_t position = lseek(output->file, 0, SEEK_CUR);

    return position >= 0 ? (uint64_t)position : os_cause(cause, errno);
}

/* Unlike cutting it short, this raises no SIGBUS in a thread that still has a part of it mapped. */
static void free_if_deleted(int file)
{
    struct stat status;

    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 &&
        status.st_uid == geteuid())
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                  status.st_size + status.st_blksize);
}

void os_output_free_if_deleted(struct os_output *output)
{
    free_if_deleted(output->file);
}

bool os_output_move(const char *path, const char *new_path)
{
    int replaced = open(new_path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    bool is_moved = rename(path, new_path) == 0;

    if (replaced >= 0) {
        free_if_deleted(replaced);
        close(replaced);
    }
    return is_moved;
}
