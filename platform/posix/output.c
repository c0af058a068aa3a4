/* Writing records to stderr or a file without disturbing the host. */
#include "output.h"

#include "heap.h"
#include "os_path.h"
#include "os_process.h"
#include "os_thread.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

static struct os_output standard_error = {.file = STDERR_FILENO};

struct os_output *os_output_stderr(void)
{
    return &standard_error;
}

/* Root's links are trusted: /dev/stderr is one. */
static bool links_are_trusted(const char *path, struct cause *cause)
{
    char *target = heap_get((size_t)2 * PATH_MAX);
    bool is_trusted = true;
    struct stat status;

    if (!target)
        return os_cause(cause, ENOMEM);

    struct text name = {target + PATH_MAX, 0, PATH_MAX - 1};
    text_add(&name, path);
    for (int hop = 0; hop < MOST_LINKS && is_trusted; hop++) {
        if (lstat(text_string(&name), &status) != 0 || !S_ISLNK(status.st_mode))
            break;
        is_trusted = status.st_uid == geteuid() || status.st_uid == 0;

        ssize_t length = readlink(name.data, target, PATH_MAX);
        if (length <= 0)
            break;
        name.length = target[0] == '/' ? 0 : (size_t)(os_path_name(name.data) - name.data);
        text_add_bytes(&name, target, (size_t)length);
    }
    free(target);
    return is_trusted || cause_set(cause, "it is a link that belongs to another user");
}

static int open_for_append(const char *path, struct cause *cause)
{
    /* Without O_NONBLOCK, a pipe that nobody reads would stop the program here. */
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    int file = open(path, flags | O_NOFOLLOW, 0600);

    if (file < 0 && (errno == ELOOP || errno == EACCES)) {
        if (!links_are_trusted(path, cause))
            return -1;
        file = open(path, flags, 0600);
    }
    /* The host may have closed its standard streams, and must not find our file in their place. */
    if (file >= 0 && file <= STDERR_FILENO) {
        int low = file;

        file = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    if (file < 0 && errno == ENXIO)
        cause_set(cause, "nothing is reading from it");
    else if (file < 0)
        os_cause(cause, errno);
    return file;
}

static bool is_ours_to_write(int file, struct stat *status, struct cause *cause)
{
    if (fstat(file, status) != 0)
        return os_cause(cause, errno);
    if (S_ISREG(status->st_mode) && status->st_uid != geteuid())
        return cause_set(cause, "it belongs to another user");
    return true;
}

struct os_output *os_output_open(const char *path, struct cause *cause)
{
    struct os_output *output = NULL;
    struct stat status;

    if (strcmp(path, "/dev/stderr") == 0)
        return &standard_error;

    int file = open_for_append(path, cause);
    if (file < 0)
        return NULL;
    if (is_ours_to_write(file, &status, cause)) {
        output = heap_get(sizeof *output);
        if (!output)
            os_cause(cause, ENOMEM);
    }
    if (output)
        *output = (struct os_output){.file = file, .device = status.st_dev, .inode = status.st_ino};
    else
        close(file);
    return output;
}

static bool is_that_pipe(const struct stat *status, const struct os_pipe *pipe)
{
    return S_ISFIFO(status->st_mode) && (unsigned long)status->st_ino == pipe->identity;
}

struct os_output *os_output_inherit(const struct os_pipe *pipe)
{
    char path[64];
    struct text text = TEXT_IN(path);
    struct stat status;
    struct cause cause;

    if (fstat((int)pipe->number, &status) == 0 && is_that_pipe(&status, pipe)) {
        struct os_output *output = heap_get(sizeof *output);

        if (output)
            *output = (struct os_output){
                .file = fcntl((int)pipe->number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                .device = status.st_dev,
                .inode = status.st_ino,
            };
        return output;
    }
    text_add_format(&text, "/proc/%lu/fd/%lu", pipe->owner, pipe->number);
    if (stat(text_string(&text), &status) != 0 || !is_that_pipe(&status, pipe))
        return NULL;
    return os_output_open(path, &cause);
}

bool output_is_still_open(const struct os_output *output)
{
    struct stat status;

    return output == &standard_error ||
           (fstat(output->file, &status) == 0 && status.st_dev == output->device &&
            status.st_ino == output->inode);
}

int output_write_all(int file, const char *data, size_t size)
{
    while (size) {
        ssize_t count = write(file, data, size);

        if (count >= 0) {
            data += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

void output_swallow(int signal_number)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, signal_number);
    sigtimedwait(&signals, NULL, &(struct timespec){0});
}

static int write_without_signals(int file, const char *data, size_t size)
{
    sigset_t signals, before, pending;

    sigemptyset(&signals);
    sigemptyset(&pending);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    if (sigismember(&before, SIGPIPE) || sigismember(&before, SIGXFSZ))
        sigpending(&pending);

    int error = output_write_all(file, data, size);
    int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;

    /* A signal that was pending already is the host's. */
    if ((error == EPIPE || error == EFBIG) && !sigismember(&pending, raised))
        output_swallow(raised);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

bool os_output_write(struct os_output *output, const char *data, size_t size, struct cause *cause)
{
    errno = EBADF;
    if (!output_is_still_open(output))
        return errno == EBADF ? cause_set(cause, "the program closed it") : os_cause(cause, errno);

    int cancel = os_cancel_defer();
    int error = write_without_signals(output->file, data, size);

    os_cancel_allow(cancel);
    return !error || os_cause(cause, error);
}

void os_output_close(struct os_output *output)
{
    if (output == &standard_error)
        return;
    if (output_is_still_open(output))
        close(output->file);
    free(output);
}

bool os_output_is_terminal(struct os_output *output)
{
    return isatty(output->file);
}
