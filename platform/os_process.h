/* The process: its variables and privileges, its errors, and its forks and exit. */
#pragma once

#include "cause.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A copy of a variable for the caller to free; NULL if it is unset or empty. */
char *os_variable(const char *name);

/* Whether the process has rights that whoever set its environment may lack. */
enum os_privilege {
    OS_ORDINARY,
    OS_ELEVATED, /* on Windows, unless the administrator trusts the environment */
    OS_SET_ID,
};

enum os_privilege os_privilege(void);

/* Runs `function` once at exit, before libraries loaded so far are shut down if the system allows.
 * A process may register one such function. */
bool os_at_exit(void (*function)(void));

/* Whether exit has gone so far that other libraries may have been shut down. */
bool os_libraries_are_gone(void);

/* Runs `function` as late as possible in exit, after the host's own handlers and destructors. Other
 * threads may have been killed by then. A process may register one such function. */
void os_at_unload(void (*function)(void));

/* Around each fork, where there is such a thing. */
bool os_at_fork(void (*before)(void), void (*in_parent)(void));
bool os_at_fork_in_child(void (*function)(void));

uint32_t os_process_id(void);

/* The calling thread's error codes, which belong to the host program. */
struct os_errors {
    int c_library;
    unsigned long system;
};

#ifdef _WIN32
struct os_errors os_errors_save(void);
void os_errors_restore(struct os_errors errors);
#else
/* Inline, since a traced call does each twice. */
static inline struct os_errors os_errors_save(void)
{
    return (struct os_errors){.c_library = errno};
}

static inline void os_errors_restore(struct os_errors errors)
{
    errno = errors.c_library;
}
#endif

/* Sets the cause to the system's words for an errno or GetLastError value. Returns false. */
bool os_cause(struct cause *cause, long error);
