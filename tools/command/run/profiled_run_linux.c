#include "profiled_run.h"

#include "common/child.h"
#include "common/files.h"
#include "common/scratch.h"
#include "compiler.h"
#include "profile_folder.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile sig_atomic_t program_id;

/* What a terminal sends reaches the program by itself. */
static void pass_on(int number, siginfo_t *about, void *context)
{
    (void)context;
    if (program_id && about->si_code != SI_KERNEL && about->si_pid != program_id)
        kill(program_id, number);
}

static void pass_on_signals(const struct child *child)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};

    program_id = (sig_atomic_t)child_id(child);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

/* A shell stops a loop only if the command itself died of Ctrl+C. */
static void end_as(struct ending ending)
{
    if (ending.has_crashed || ending.was_interrupted) {
        int number = ending.status - 128;

        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    exit(ending.status);
}

/* A program must still run where nothing can be written. */
static bool has_temporary_folder(void)
{
    const char *top = getenv("TMPDIR");

    if (!top || !*top)
        top = "/tmp";
    return access(top, W_OK) == 0;
}

void profiled_run_begin(char **args)
{
    struct strings words = {0};

    if (!profile_folder_is_needed() || !has_temporary_folder())
        return;

    const char *folder = profile_folder_make();
    strings_add(&words, real_path("/proc/self/exe"));
    strings_add(&words, "run");
    for (; *args; args++)
        strings_add(&words, *args);
    strings_add(&words, NULL);

    struct child *child = child_start(words.items, &(struct child_options){0});
    pass_on_signals(child);

    struct ending ending = child_wait(child, CHILD_FOREVER);
    program_id = 0;
    (void)signal(SIGPIPE, SIG_IGN);
    profile_folder_print(folder);
    scratch_remove(folder);
    end_as(ending);
}
