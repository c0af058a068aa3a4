#include "child.h"

#include "os_thread.h"
#include "pool.h"
#include "string_list.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MS 5

struct child {
    pid_t id;
    int output;
    void (*on_interrupt)(int);
};

/* Runs in the child, and returns only if the program could not be started. */
static void become(const char *const *argv, const struct child_options *options, int output)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (options->output == CHILD_OUTPUT_READ)
        dup2(output, STDERR_FILENO);
    if (options->output != CHILD_OUTPUT_SHARED)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (options->variables)
        execvpe(argv[0], (char *const *)argv, (char *const *)options->variables);
    else
        execvp(argv[0], (char *const *)argv);
}

/* Returns 0 or an error's number, which comes back on a pipe that a successful start closes. */
static int start(struct child *child, const char *const *argv, const struct child_options *options,
                 int output)
{
    int failure[2], error = 0;

    if (pipe2(failure, O_CLOEXEC) != 0)
        return errno;
    child->id = fork();
    if (child->id == 0) {
        (void)signal(SIGINT, child->on_interrupt);
        become(argv, options, output);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) > 0 ? EXIT_FAILURE : 127);
    }
    if (child->id < 0)
        error = errno;
    close(failure[1]);
    if (!error && read(failure[0], &error, sizeof error) > 0)
        waitpid(child->id, NULL, 0);
    close(failure[0]);
    return error;
}

struct child *child_try(const char *const *argv, const struct child_options *options,
                        struct cause *cause)
{
    struct child *child = must(malloc(sizeof *child));
    int output[2];

    if (pipe2(output, O_CLOEXEC) != 0) {
        cause_set(cause, "%s", strerror(errno));
        return NULL;
    }
    (void)fflush(stdout);
    (void)signal(SIGCHLD, SIG_DFL);
    child->on_interrupt = signal(SIGINT, SIG_IGN);
    child->output = output[0];

    int error = start(child, argv, options, output[1]);
    close(output[1]);
    if (!error)
        return child;
    close(child->output);
    (void)signal(SIGINT, child->on_interrupt);
    cause_set(cause, "%s", strerror(error));
    return NULL;
}

const char *child_read_output(struct child *child)
{
    struct strings parts = {0};
    char part[4096];

    for (ssize_t size; (size = read(child->output, part, sizeof part)) > 0;)
        strings_add(&parts, format("%.*s", (int)size, part));
    return strings_join(&parts, "", SIZE_MAX);
}

static struct ending ending_of(int status)
{
    struct ending ending = {.is_over = true};

    if (!WIFSIGNALED(status)) {
        ending.status = WEXITSTATUS(status);
        ending.words = format("exited (status %d)", ending.status);
        return ending;
    }
    ending.status = 128 + WTERMSIG(status);
    ending.was_interrupted = WTERMSIG(status) == SIGINT;
    ending.has_crashed = !ending.was_interrupted;
    if (ending.was_interrupted)
        ending.words = "was interrupted";
    else
        ending.words = format("crashed (%s)", strsignal(WTERMSIG(status)));
    return ending;
}

struct ending child_wait(struct child *child, uint32_t milliseconds)
{
    int flags = milliseconds == CHILD_FOREVER ? 0 : WNOHANG;
    int status = 0;

    for (uint32_t waited = 0;; waited += POLL_MS) {
        pid_t found = waitpid(child->id, &status, flags);

        if (found > 0 || (found < 0 && errno != EINTR))
            break;
        if (waited >= milliseconds)
            return (struct ending){0};
        os_sleep_ms(POLL_MS);
    }
    (void)signal(SIGINT, child->on_interrupt);
    close(child->output);
    return ending_of(status);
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
