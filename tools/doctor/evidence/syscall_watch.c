#include "syscall_watch.h"

#include "common/files.h"
#include "common/pool.h"
#include "kernel_files.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Some of these are missing from the oldest headers that we build with. */
enum {
    SEIZE = 0x4206,
    INTERRUPT = 0x4207,
    LISTEN = 0x4208,
    GET_SYSCALL_INFO = 0x420E,
    EVENT_STOP = 128,
    AT_ENTRY = 1,
    AT_EXIT = 2,
    SET_PTRACER = 0x59616D61,
    NUMBER_CLONE3 = 435,
    NUMBER_FACCESSAT2 = 439,
};

enum {
    SYSCALL_STOP = SIGTRAP | 0x80,
    MOST_STOPS = 400 * 1000, /* each costs some microseconds */
    LARGEST_ARENA = 128 << 20,
    HIGHEST_ERROR = 4095,
};

#ifdef SYS_mmap2
#define NUMBER_MMAP SYS_mmap2
#else
#define NUMBER_MMAP SYS_mmap
#endif

struct syscall_info {
    uint8_t stage;
    uint32_t architecture;
    uint64_t instruction, stack;
    uint64_t number_or_result, args[7];
};

struct watch {
    const struct watch_listener *listener;
    struct map entries; /* by thread: the call that it is in */
    uint32_t architecture;
    unsigned long stops;
    bool is_over;
};

/* `path` and `flags` say which argument that is. */
static const struct {
    long number;
    enum attempt_kind kind;
    int path, flags;
} file_calls[] = {
    {SYS_openat, ATTEMPT_OPEN, 1, 2},     {SYS_faccessat, ATTEMPT_LOOK, 1, 2},
    {SYS_mkdirat, ATTEMPT_CREATE, 1, -1}, {NUMBER_FACCESSAT2, ATTEMPT_LOOK, 1, 2},
    {SYS_execve, ATTEMPT_RUN, 0, -1},
#ifdef SYS_open
    {SYS_open, ATTEMPT_OPEN, 0, 1},       {SYS_access, ATTEMPT_LOOK, 0, 1},
    {SYS_mkdir, ATTEMPT_CREATE, 0, -1},
#endif
};

/* Other calls, with the errors that a limit or a policy gives. `file` is an argument, or -1. */
static const struct {
    long number;
    const char *name;
    int file, errors[3];
} other_calls[] = {
    {NUMBER_MMAP, "mmap", 4, {ENOMEM, EPERM, EACCES}},
    {SYS_mprotect, "mprotect", -1, {ENOMEM, EPERM, EACCES}},
    {SYS_mlock, "mlock", -1, {ENOMEM, EPERM}},
    {SYS_clone, "clone", -1, {EAGAIN, EPERM}},
    {NUMBER_CLONE3, "clone", -1, {EAGAIN, EPERM}},
    {SYS_ioctl, "ioctl", 0, {EPERM, EACCES}},
    {SYS_write, "write", 0, {ENOSPC, EDQUOT, EFBIG}},
    {SYS_fallocate, "write", 0, {ENOSPC, EDQUOT, EFBIG}},
};

static long request(long what, pid_t thread, uintptr_t address, uintptr_t data)
{
    return syscall(SYS_ptrace, what, (long)thread, address, data);
}

static const char *read_path(pid_t thread, uint64_t address)
{
    static char path[PATH_MAX + sizeof(long)];

    for (size_t at = 0; at < PATH_MAX; at += sizeof(long)) {
        long word = 0;

        request(PTRACE_PEEKDATA, thread, (uintptr_t)(address + at), (uintptr_t)&word);
        memcpy(path + at, &word, sizeof word);
        if (memchr(&word, 0, sizeof word))
            return format("%s", path);
    }
    return "";
}

static struct attempt attempt_on_file(pid_t thread, const struct syscall_info *entry, int error)
{
    for (size_t i = 0; i < COUNT_OF(file_calls); i++) {
        struct attempt attempt = {.kind = file_calls[i].kind, .error = error};
        uint64_t flags = 0;

        if ((uint64_t)file_calls[i].number != entry->number_or_result)
            continue;
        if (file_calls[i].flags >= 0)
            flags = entry->args[file_calls[i].flags];
        if (attempt.kind == ATTEMPT_OPEN && flags & O_CREAT)
            attempt.kind = ATTEMPT_CREATE;
        if (attempt.kind == ATTEMPT_LOOK && flags == X_OK)
            attempt.kind = ATTEMPT_RUN;
        attempt.subject = read_path(thread, entry->args[file_calls[i].path]);
        attempt.barrier = barrier_find((unsigned long)thread, attempt.subject, error,
                                       attempt.kind == ATTEMPT_CREATE);
        return attempt;
    }
    return (struct attempt){0};
}

static const char *name_of_call(pid_t thread, const struct syscall_info *entry, size_t row)
{
    const char *name = other_calls[row].name;
    long number = other_calls[row].number;

    if ((number == NUMBER_MMAP || number == SYS_mprotect) && entry->args[2] & PROT_EXEC)
        name = format("%s with PROT_EXEC", name);
    if (other_calls[row].file < 0 || (int)entry->args[other_calls[row].file] < 0)
        return name;

    const char *link = format("fd/%d", (int)entry->args[other_calls[row].file]);
    return format("%s on %s", name, real_path(kernel_file_of((unsigned long)thread, link)));
}

static struct attempt refused_call(pid_t thread, const struct syscall_info *entry, int error)
{
    for (size_t i = 0; error && i < COUNT_OF(other_calls); i++) {
        if ((uint64_t)other_calls[i].number != entry->number_or_result)
            continue;
        for (size_t k = 0; k < COUNT_OF(other_calls[i].errors); k++) {
            if (other_calls[i].errors[k] == error)
                return (struct attempt){.subject = name_of_call(thread, entry, i),
                                        .kind = ATTEMPT_CALL,
                                        .error = error};
        }
    }
    return (struct attempt){0};
}

/* Allocators and compilers merely suggest addresses, for mappings that are smaller. */
static bool missed_its_address(const struct syscall_info *entry, uint64_t result, int error)
{
    if (entry->number_or_result != NUMBER_MMAP || !entry->args[0] || result == entry->args[0])
        return false;
    return error == EEXIST || (!error && entry->args[1] > LARGEST_ARENA);
}

static void take_result(const struct watch *watch, pid_t thread, const struct syscall_info *entry,
                        uint64_t result)
{
    int error = 0;

    if (result >= (uint64_t)-HIGHEST_ERROR)
        error = (int)-result;

    struct attempt attempt = attempt_on_file(thread, entry, error);
    if (!attempt.subject)
        attempt = refused_call(thread, entry, error);
    if (missed_its_address(entry, result, error))
        attempt = (struct attempt){
            .subject = format("0x%llx", (unsigned long long)entry->args[0]),
            .kind = ATTEMPT_ADDRESS,
            .error = EADDRINUSE,
        };
    if (attempt.subject)
        watch->listener->on_attempt(thread, attempt);
}

/* A program that is traced by an ordinary user gains no privileges. */
static bool would_lose_privileges(const char *program)
{
    struct stat status;

    if (geteuid() == 0 || stat(program, &status) != 0)
        return false;
    return status.st_mode & (S_ISUID | S_ISGID) ||
           getxattr(program, "security.capability", NULL, 0) > 0;
}

static void take_entry(struct watch *watch, pid_t thread, const struct syscall_info *info)
{
    /* A debugger, or a leak checker at exit: a process can have only one tracer. */
    if (info->number_or_result == SYS_ptrace ||
        (info->number_or_result == SYS_prctl && info->args[0] == SET_PTRACER))
        watch->is_over = true;
    if (info->number_or_result != SYS_execve)
        return;

    /* Its path is gone once it has succeeded. */
    const char *program = read_path(thread, info->args[0]);
    if (access(program, X_OK) == 0)
        watch->listener->on_attempt(thread,
                                    (struct attempt){.subject = program, .kind = ATTEMPT_RUN});
    if (would_lose_privileges(program))
        request(PTRACE_DETACH, thread, 0, 0);
}

static struct syscall_info info_of(pid_t thread)
{
    struct syscall_info info = {0};

    request(GET_SYSCALL_INFO, thread, sizeof info, (uintptr_t)&info);
    return info;
}

static void take_system_call(struct watch *watch, pid_t thread)
{
    const void *key = (const void *)(uintptr_t)thread;
    struct syscall_info *entry = map_get(&watch->entries, key), info = info_of(thread);

    if (!entry) {
        entry = must(calloc(1, sizeof *entry));
        map_put(&watch->entries, key, entry);
    }
    if (!watch->architecture)
        watch->architecture = info.architecture;
    if (info.architecture != watch->architecture)
        return;
    if (info.stage == AT_ENTRY)
        take_entry(watch, thread, &info);

    bool has_new_program = entry->number_or_result == SYS_execve && !info.number_or_result;
    if (info.stage == AT_EXIT && entry->stage == AT_ENTRY && !has_new_program)
        take_result(watch, thread, entry, info.number_or_result);
    *entry = info;
    if (++watch->stops == MOST_STOPS && watch->listener->on_giving_up)
        watch->listener->on_giving_up();
}

/* A handler that raises the same signal again says nothing of where the fault was. */
static void take_signal(const struct watch *watch, pid_t thread, int number)
{
    siginfo_t details = {0};
    bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;

    request(PTRACE_GETSIGINFO, thread, 0, (uintptr_t)&details);
    if (watch->listener->on_fault && ((is_fault && details.si_code > 0) || number == SIGABRT))
        watch->listener->on_fault(thread, number, info_of(thread).instruction);
}

static void take_event(const struct watch *watch, pid_t thread, int event)
{
    unsigned long spawned = 0;

    if (event == PTRACE_EVENT_EXIT)
        watch->listener->on_exit(thread);
    if (event != PTRACE_EVENT_CLONE && event != PTRACE_EVENT_FORK && event != PTRACE_EVENT_VFORK)
        return;
    request(PTRACE_GETEVENTMSG, thread, 0, (uintptr_t)&spawned);
    if (watch->listener->on_spawn)
        watch->listener->on_spawn(thread, (pid_t)spawned);
}

static void take_stop(struct watch *watch, pid_t thread, int status)
{
    int event = status >> 16, number = WSTOPSIG(status), passed_on = 0;

    if (event == EVENT_STOP && number != SIGTRAP) {
        request(LISTEN, thread, 0, 0);
        return;
    }
    if (number == SYSCALL_STOP) {
        take_system_call(watch, thread);
    } else if (event) {
        take_event(watch, thread, event);
    } else {
        take_signal(watch, thread, number);
        passed_on = number;
    }
    if (watch->is_over)
        return;
    if (watch->stops < MOST_STOPS)
        request(PTRACE_SYSCALL, thread, 0, (uintptr_t)passed_on);
    else
        request(PTRACE_CONT, thread, 0, (uintptr_t)passed_on);
}

bool syscall_watch_attach(pid_t process)
{
    const uintptr_t options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                              PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;

    return request(SEIZE, process, 0, options) == 0 && request(INTERRUPT, process, 0, 0) == 0;
}

void syscall_watch_follow(pid_t process, const struct watch_listener *listener)
{
    static struct watch watch;
    int status;

    watch.listener = listener;
    for (pid_t thread; !watch.is_over && (thread = waitpid(-1, &status, (int)__WALL)) > 0;) {
        if (WIFSTOPPED(status))
            take_stop(&watch, thread, status);
        else if (thread == process)
            return;
        if (watch.is_over)
            listener->on_exit(thread);
    }
    if (watch.is_over && listener->on_giving_up)
        listener->on_giving_up();
}
