#include "channel.h"

#include "common/console.h"
#include "common/string_list.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CLEAR_OF_SCRIPTS = 100 /* shell scripts redirect low numbers for their own use */
};

static int reading = -1, writing;

unsigned long channel_open(void)
{
    int ends[2];

    if (reading >= 0)
        return (unsigned long)writing;
    if (pipe2(ends, O_CLOEXEC) != 0)
        exit(complain(EXIT_PROBLEMS, "cannot make a pipe: %s", strerror(errno)));
    reading = ends[0];
    writing = fcntl(ends[1], F_DUPFD, CLEAR_OF_SCRIPTS);
    if (writing < 0)
        writing = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
    close(ends[1]);
    return (unsigned long)writing;
}

const char *channel_setting(void)
{
    unsigned long number = channel_open();
    struct stat status = {0};

    fstat(writing, &status);
    return format("pipe:%lu:%lu:%lu", number, (unsigned long)status.st_ino,
                  (unsigned long)getpid());
}

size_t channel_read(char *data, size_t room, unsigned milliseconds)
{
    if (poll(&(struct pollfd){.fd = reading, .events = POLLIN}, 1, (int)milliseconds) <= 0)
        return 0;

    ssize_t size = read(reading, data, room);
    if (size < 0)
        return 0;
    return (size_t)size;
}
