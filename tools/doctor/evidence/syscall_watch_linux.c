/* Follows the child's system calls with ptrace. Unlike a preloaded library, that also sees the
 * dynamic linker and the programs that a driver starts, and changes nothing for them. */
#include "syscall_watch.h"

#include "common/pool.h"
#include "common/string_list.h"
#include "machine.h"
#include "map.h"
#include "misses.h"
#include "probe/helper.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* These are from Linux 5.3, and so are missing from the oldest headers that we build with. */
enum {
    GET_SYSCALL_INFO = 0x420E,
    AT_ENTRY = 1,
    AT_EXIT = 2,
    KILLS_AT_EXIT = 1 << 20,
    NUMBER_FACCESSAT2 = 439,
};

struct syscall_info {
    uint8_t stage;
    uint32_t architecture;
    uint64_t instruction, stack;
    uint64_t number_or_result, args[7];
};

/* `path` and `flags` say which argument that is. */
static const struct {
    long number;
    enum attempt_kind kind;
    int path, flags;
} calls[] = {
    {SYS_openat, ATTEMPT_OPEN, 1, 2},     {SYS_faccessat, ATTEMPT_LOOK, 1, 2},
    {SYS_mkdirat, ATTEMPT_CREATE, 1, -1}, {NUMBER_FACCESSAT2, ATTEMPT_LOOK, 1, 2},
    {SYS_execve, ATTEMPT_RUN, 0, -1},
#ifdef SYS_open
    {SYS_open, ATTEMPT_OPEN, 0, 1},       {SYS_access, ATTEMPT_LOOK, 0, 1},
    {SYS_mkdir, ATTEMPT_CREATE, 0, -1},
#endif
};

static const char *read_path(pid_t thread, uint64_t address)
{
    static char path[PATH_MAX + sizeof(long)];

    for (size_t at = 0; at < PATH_MAX; at += sizeof(long)) {
        long word = ptrace(PTRACE_PEEKDATA, thread, (void *)(uintptr_t)(address + at), NULL);

        memcpy(path + at, &word, sizeof word);
        if (memchr(&word, 0, sizeof word))
            return path;
    }
    return "";
}

static struct attempt attempt_at_entry(pid_t thread, const struct syscall_info *info)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if ((uint64_t)calls[i].number != info->number_or_result)
            continue;

        uint64_t flags = calls[i].flags < 0 ? 0 : info->args[calls[i].flags];
        struct attempt attempt = {
            .path = format("%s", read_path(thread, info->args[calls[i].path])),
            .kind = calls[i].kind,
        };
        if (attempt.kind == ATTEMPT_OPEN && flags & O_CREAT)
            attempt.kind = ATTEMPT_CREATE;
        if (attempt.kind == ATTEMPT_LOOK && flags == X_OK)
            attempt.kind = ATTEMPT_RUN;
        return attempt;
    }
    return (struct attempt){0};
}

static void take_system_call(pid_t thread)
{
    static struct map under_way; /* by thread */
    const void *key = (const void *)(uintptr_t)thread;
    struct attempt *attempt = map_get(&under_way, key);
    struct syscall_info info = {0};

    if (!attempt)
        map_put(&under_way, key, attempt = must(calloc(1, sizeof *attempt)));
    syscall(SYS_ptrace, GET_SYSCALL_INFO, thread, sizeof info, &info);
    if (info.stage == AT_ENTRY)
        *attempt = attempt_at_entry(thread, &info);
    if (info.stage == AT_EXIT && attempt->path) {
        int64_t result = (int64_t)info.number_or_result;

        attempt->error = result < 0 ? (int)-result : 0;
        misses_note(*attempt);
        attempt->path = NULL;
    }
}

/* Returns the files that the child had mapped when it ended. */
static struct strings follow(pid_t child)
{
    const long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                         PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT |
                         KILLS_AT_EXIT;
    struct strings mapped = {0}, replaced = {0};
    int status;

    for (pid_t thread; (thread = waitpid(-1, &status, (int)__WALL)) > 0;) {
        if (!WIFSTOPPED(status) && thread == child)
            break;

        int event = status >> 16;
        long signal_number = WSTOPSIG(status);
        if (signal_number == (SIGTRAP | 0x80))
            take_system_call(thread);
        if (signal_number == SIGSTOP)
            ptrace(PTRACE_SETOPTIONS, thread, NULL, (void *)options);
        if (event == PTRACE_EVENT_EXIT && thread == child)
            machine_process_files((unsigned long)child, &mapped, &replaced);
        if (event || signal_number == (SIGTRAP | 0x80) || signal_number == SIGSTOP)
            signal_number = 0;
        ptrace(PTRACE_SYSCALL, thread, NULL, (void *)signal_number);
    }
    return mapped;
}

/* If a driver calls exit, a leak checker would otherwise try to trace this process too. */
static void end_at_once(void)
{
    _Exit(EXIT_FAILURE);
}

void watch_from_here(void)
{
    pid_t child = fork();

    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0 || raise(SIGSTOP) != 0 ||
            atexit(end_at_once) != 0)
            _Exit(EXIT_FAILURE);
        return;
    }
    if (child > 0) {
        struct strings mapped = follow(child);

        misses_tell(&mapped);
    }
    helper_finish();
}

static void end_by(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void do_nothing(int number)
{
    (void)number;
}

void watch_set_handlers(void)
{
    static const int fatal[] = {SIGPIPE, SIGINT,  SIGTERM, SIGHUP,
                                SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};

    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        (void)signal(fatal[i], end_by);
    (void)signal(SIGCHLD, do_nothing);
}
