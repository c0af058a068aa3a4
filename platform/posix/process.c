/* The process: its variables and errors, and its forks and exit. */
#include "os_process.h"
#include "text.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool os_cause(struct cause *cause, long error)
{
    return cause_set(cause, "%s", strerror((int)error));
}

char *os_variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? text_copy(value) : NULL;
}

bool os_at_exit(void (*function)(void))
{
    return atexit(function) == 0;
}

/* Exit handlers run before any library's destructors. */
bool os_libraries_are_gone(void)
{
    return false;
}

static void (*unload_function)(void);

void os_at_unload(void (*function)(void))
{
    unload_function = function;
}

COMPILER_DESTRUCTOR static void run_unload_function(void)
{
    if (unload_function)
        unload_function();
}

bool os_at_fork(void (*before)(void), void (*in_parent)(void))
{
    return pthread_atfork(before, in_parent, NULL) == 0;
}

bool os_at_fork_in_child(void (*function)(void))
{
    return pthread_atfork(NULL, NULL, function) == 0;
}

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}
