/* Asks the kernel about an address without touching it. */
#include "platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
    PRIVATE_COMPARE_AND_REQUEUE = 128 | 4, /* linux/futex.h is not always installed */
};

/* Moving no waiters from a futex reads its word and does nothing else. Unlike the other ways to
 * make the kernel read an address, it needs no descriptor and every sandbox allows it. */
static bool word_is_readable(uintptr_t address)
{
    uint32_t unused = 0;

    return syscall(SYS_futex, address & ~(uintptr_t)3, PRIVATE_COMPARE_AND_REQUEUE, 0, 0L, &unused,
                   0) >= 0 ||
           errno != EFAULT;
}

size_t platform_readable(const void *address, size_t size)
{
    size_t done = 0;

    while (done < size) {
        uintptr_t next = (uintptr_t)address + done;

        if (!word_is_readable(next))
            return done;
        done += SMALLEST_PAGE - next % SMALLEST_PAGE;
    }
    return size;
}

enum platform_answer platform_is_code(const void *address)
{
    if (!platform_readable(address, 1))
        return PLATFORM_NO;

    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return PLATFORM_UNKNOWN;

    enum platform_answer answer = PLATFORM_UNKNOWN;
    char *line = NULL, *rest;
    size_t capacity = 0;

    /* "start-end rwxp ..." */
    while (answer == PLATFORM_UNKNOWN && getline(&line, &capacity, maps) > 0) {
        uintptr_t start = (uintptr_t)strtoull(line, &rest, 16);
        uintptr_t end = (uintptr_t)strtoull(rest + 1, &rest, 16);

        if ((uintptr_t)address - start < end - start && strlen(rest) > 3)
            answer = rest[3] == 'x' ? PLATFORM_YES : PLATFORM_NO;
    }
    free(line);
    (void)fclose(maps);
    return answer;
}
