/* Follows the system calls of a process and its descendants with ptrace. Unlike a preloaded
 * library, that also sees the dynamic linker and the programs that a driver starts. Linux 5.3 or
 * later.
 *
 * Watching ends when the watcher does, and the processes then run on. */
#pragma once

#include "misses.h"

#include <sys/types.h>

/* Each is called while the thread is stopped. All but on_attempt and on_exit may be NULL. */
struct watch_listener {
    void (*on_attempt)(pid_t thread, struct attempt attempt);
    void (*on_spawn)(pid_t thread, pid_t spawned);
    void (*on_fault)(pid_t thread, int signal_number, unsigned long long instruction);
    void (*on_exit)(pid_t thread);
    void (*on_giving_up)(void); /* no more attempts will be told */
};

/* False where the system does not allow it. */
bool syscall_watch_attach(pid_t process);

/* Returns when that process has ended, or wants a tracer of its own. */
void syscall_watch_follow(pid_t process, const struct watch_listener *listener);
