#include "child.h"

#include "console.h"
#include "os_thread.h"
#include "pool.h"
#include "string_list.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct child {
    pid_t id;
    void (*on_interrupt)(int);
};

struct child *child_start(const char *const *argv, bool keeps_stdout)
{
    struct child *child = must(malloc(sizeof *child));

    (void)fflush(stdout);
    (void)signal(SIGCHLD, SIG_DFL);
    child->on_interrupt = signal(SIGINT, SIG_IGN);
    child->id = fork();
    if (child->id < 0)
        exit(complain(EXIT_PROBLEMS, "cannot start a child process: %s", strerror(errno)));
    if (child->id > 0)
        return child;
    (void)signal(SIGINT, child->on_interrupt);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (keeps_stdout)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    execv(argv[0], (char *const *)argv);
    _exit(complain(EXIT_PROBLEMS, "cannot run %s: %s", argv[0], strerror(errno)));
}

struct ending child_wait(struct child *child, unsigned milliseconds)
{
    int status = 0;

    for (unsigned waited = 0; waitpid(child->id, &status, WNOHANG) == 0; waited += 5) {
        if (waited >= milliseconds)
            return (struct ending){0};
        os_sleep_ms(5);
    }
    (void)signal(SIGINT, child->on_interrupt);
    if (!WIFSIGNALED(status))
        return (struct ending){.is_over = true,
                               .status = WEXITSTATUS(status),
                               .words = format("exited (status %d)", WEXITSTATUS(status))};

    bool was_interrupted = WTERMSIG(status) == SIGINT;
    return (struct ending){
        .is_over = true,
        .has_crashed = !was_interrupted,
        .was_interrupted = was_interrupted,
        .status = 128 + WTERMSIG(status),
        .words = was_interrupted ? "was interrupted"
                                 : format("crashed (%s)", strsignal(WTERMSIG(status))),
    };
}

uint32_t child_id(const struct child *child)
{
    return (uint32_t)child->id;
}

void child_kill(uint32_t id)
{
    if ((pid_t)id > 1)
        kill((pid_t)id, SIGKILL);
}
