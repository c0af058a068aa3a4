#include "scratch_guard.h"

#include "compiler.h"
#include "string_list.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_DESCRIPTORS = 1024,
    FOLDERS_OPEN_AT_ONCE = 16,
};

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/* The command's end of a socket whose other end the sweeper holds. */
static int to_sweeper;
static pid_t command;

static void wait_until_closed(int socket)
{
    char byte;

    while (read(socket, &byte, 1) < 0 && errno == EINTR)
        continue;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

/* A process of its own outlives even SIGKILL. The folder is renamed first, since a program may
 * still be writing to it. */
static _Noreturn void sweep(const char *folder, int to_command)
{
    const char *renamed = format("%s-gone", folder);

    for (int file = 0; file < MOST_DESCRIPTORS; file++) {
        if (file != to_command)
            close(file);
    }
    wait_until_closed(to_command);
    if (rename(folder, renamed) == 0)
        folder = renamed;
    nftw(folder, remove_entry, FOLDERS_OPEN_AT_ONCE, FTW_DEPTH | FTW_PHYS);
    _exit(0);
}

/* The sweeper is no child of the command's, and is outside its group, so that nothing waits for it
 * and a signal to the group leaves it alone. */
static _Noreturn void start_sweeper(const char *folder, const int ends[2])
{
    close(ends[0]);
    setsid();
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        (void)signal(fatal_signals[i], SIG_IGN);
    if (fork() == 0)
        sweep(folder, ends[1]);
    _exit(0);
}

/* Whoever waits for the command then finds the folder gone. */
static void end_after_sweeping(int number)
{
    if (getpid() == command) {
        shutdown(to_sweeper, SHUT_WR);
        wait_until_closed(to_sweeper);
    }
    (void)raise(number);
}

void scratch_guard(const char *folder)
{
    const struct sigaction action = {.sa_handler = end_after_sweeping, .sa_flags = SA_RESETHAND};
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;

    pid_t starter = fork();
    if (starter == 0)
        start_sweeper(folder, ends);
    close(ends[1]);
    if (starter > 0)
        waitpid(starter, NULL, 0);
    to_sweeper = ends[0];
    command = getpid();
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction old;

        if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}
