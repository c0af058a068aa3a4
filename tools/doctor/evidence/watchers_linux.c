#include "watchers.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/json_writer.h"
#include "common/pool.h"
#include "kernel_files.h"
#include "origin.h"
#include "os_library.h"
#include "probe/helper.h"
#include "processes.h"
#include "syscall_watch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_RETRIED = 8,
    SET_PTRACER = 0x59616D61,
};

const bool watchers_exist = true;

static struct {
    pid_t child;
    struct attempts attempts;
    struct process_files files;
} trial;

static void note_attempt(pid_t thread, struct attempt attempt)
{
    (void)thread;
    misses_note(&trial.attempts, attempt);
}

static void note_files(pid_t thread)
{
    if (thread == trial.child)
        process_read_files((unsigned long)thread, &trial.files);
}

static void tell_miss(enum miss_kind kind, const char *name, const char *why, int error)
{
    helper_tell((struct probe_message){
        .kind = PROBE_MISS, .number = kind, .fields = {name, why, format("%d", error)}});
}

/* A library that was opened and did not stay may have failed to load. Only trying it says why. */
static void tell_unloadable(void)
{
    const struct strings *opened = &trial.attempts.libraries_opened;

    for (size_t i = 0, tried = 0; i < opened->count && tried < MOST_RETRIED; i++) {
        enum os_load_fault fault = OS_LOAD_OTHER;
        struct cause cause;

        if (!trial.files.mapped.count ||
            strings_have(&trial.files.mapped, real_path(opened->items[i])))
            continue;
        tried++;
        if (os_library_open(opened->items[i], &fault, &cause) ||
            fault == OS_LOAD_WRONG_ARCHITECTURE)
            continue;

        const char *why = cause.text;
        if (fault == OS_LOAD_DEPENDENCY_MISSING)
            why = format("it needs %s, which was not found", cause.text);
        tell_miss(MISS_UNLOADABLE, opened->items[i], why, 0);
        return;
    }
}

/* If a driver calls exit, a leak checker would otherwise try to trace this process too. */
static void end_at_once(void)
{
    _Exit(EXIT_FAILURE);
}

/* Returns when the pipe's other end has been closed. */
static void wait_for_close(const int ends[2])
{
    char nothing;

    close(ends[1]);
    while (read(ends[0], &nothing, 1) > 0)
        continue;
    close(ends[0]);
}

void watchers_watch_trial(void)
{
    static const struct watch_listener listener = {.on_attempt = note_attempt,
                                                   .on_exit = note_files};
    int gate[2];

    if (pipe2(gate, O_CLOEXEC) != 0)
        helper_finish();
    trial.child = fork();
    if (trial.child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        wait_for_close(gate);
        (void)atexit(end_at_once);
        return;
    }
    if (trial.child < 0 || !syscall_watch_attach(trial.child))
        helper_finish();
    close(gate[1]);
    syscall_watch_follow(trial.child, &listener);

    struct misses misses = misses_sift(&trial.attempts);
    for (size_t i = 0; i < misses.count; i++)
        tell_miss(misses.items[i].kind, misses.items[i].name, misses.items[i].why,
                  misses.items[i].error);
    tell_unloadable();
    helper_finish();
}

static int program_channel;

/* A thread's ids as it sees them itself, which in a sandbox are not the watcher's. */
struct own_ids {
    uint64_t pid, tid;
};

static uint64_t innermost(pid_t thread, const char *key)
{
    struct strings ids = kernel_file_status((unsigned long)thread, key);

    if (!ids.count)
        return (uint64_t)thread;
    return strtoull(ids.items[ids.count - 1], NULL, 10);
}

static const struct own_ids *ids_of(pid_t thread)
{
    static struct map known;
    const void *key = (const void *)(uintptr_t)thread;
    struct own_ids *ids = map_get(&known, key);

    if (!ids) {
        ids = must(malloc(sizeof *ids));
        *ids = (struct own_ids){innermost(thread, "NStgid:"), innermost(thread, "NSpid:")};
        map_put(&known, key, ids);
    }
    return ids;
}

static struct json_out begin_record(const char *type, pid_t thread)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_text(&out, "watch", type);
    json_out_number(&out, "pid", ids_of(thread)->pid);
    json_out_number(&out, "tid", ids_of(thread)->tid);
    return out;
}

/* With the doctor gone there is nothing to watch for, and ending lets the program go. */
static void send_record(struct json_out *out)
{
    json_out_object_end(out);
    if (out->has_failed)
        _Exit(EXIT_FAILURE);
    for (char *newline = out->data; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    out->data[out->length] = '\n';
    if (write(program_channel, out->data, out->length + 1) < 0)
        _Exit(EXIT_FAILURE);
    free(out->data);
}

static void send_attempt(pid_t thread, struct attempt attempt)
{
    struct json_out out = begin_record("attempt", thread);

    json_out_text(&out, "subject", attempt.subject);
    json_out_number(&out, "attempt", attempt.kind);
    json_out_number(&out, "error", (uint64_t)attempt.error);
    if (attempt.barrier.kind) {
        json_out_number(&out, "barrier", attempt.barrier.kind);
        json_out_text(&out, "path", attempt.barrier.path);
        json_out_text(&out, "user", attempt.barrier.user);
        json_out_text(&out, "group", attempt.barrier.group);
        json_out_number(&out, "group_id", attempt.barrier.group_id);
        json_out_text(&out, "label", attempt.barrier.label);
    }
    send_record(&out);
}

static void send_spawn(pid_t thread, pid_t spawned)
{
    struct json_out out = begin_record("spawn", thread);

    json_out_number(&out, "spawned", ids_of(spawned)->tid);
    send_record(&out);
}

static void send_fault(pid_t thread, int signal_number, unsigned long long instruction)
{
    struct json_out out = begin_record("fault", thread);
    const char *code = process_code_at((unsigned long)thread, instruction);
    const char *program = real_path(kernel_file_of((unsigned long)thread, "exe"));

    json_out_number(&out, "signal", (uint64_t)signal_number);
    json_out_text(&out, "code", code);
    json_out_flag(&out, "in_program", strcmp(code, program) == 0);
    send_record(&out);
}

static void send_loaders(pid_t thread)
{
    struct process_files files = {0};
    const char *ours = own_loader();

    process_read_files((unsigned long)thread, &files);
    for (size_t i = 0; ours && i < files.mapped.count; i++) {
        if (!origin_is_loader_name(files.mapped.items[i]))
            continue;

        struct json_out out = begin_record("loader", thread);
        json_out_text(&out, "path", files.mapped.items[i]);
        json_out_flag(&out, "is_ours", strcmp(files.mapped.items[i], real_path(ours)) == 0);
        send_record(&out);
    }
}

static void send_last_state(pid_t thread)
{
    if (ids_of(thread)->pid != ids_of(thread)->tid)
        return;
    send_loaders(thread);

    struct differences differences = process_differences((unsigned long)thread);
    for (size_t i = 0; i < differences.count; i++) {
        struct json_out out = begin_record("difference", thread);

        json_out_text(&out, "aspect", differences.items[i].aspect);
        json_out_text(&out, "theirs", differences.items[i].theirs);
        json_out_text(&out, "ours", differences.items[i].ours);
        send_record(&out);
    }
}

static void send_plain(const char *type)
{
    struct json_out out = begin_record(type, getpid());

    send_record(&out);
}

static void send_giving_up(void)
{
    send_plain("given_up");
}

/* In a session of its own, it is spared the terminal's signals, which are for the program. */
static _Noreturn void be_watcher(pid_t program, const int named[2], const int attached[2])
{
    static const struct watch_listener listener = {send_attempt, send_spawn, send_fault,
                                                   send_last_state, send_giving_up};

    setsid();
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);

    pid_t self = getpid();
    if (write(attached[1], &self, sizeof self) != sizeof self)
        _Exit(EXIT_FAILURE);
    wait_for_close(named);
    if (!syscall_watch_attach(program))
        _Exit(EXIT_FAILURE);
    send_plain("begun");
    close(attached[1]);
    syscall_watch_follow(program, &listener);
    _Exit(EXIT_SUCCESS);
}

/* The watcher is a grandchild, so that the program has no child that it does not know of. Where
 * only ancestors may trace, the program must name it first. */
void watchers_watch_program(int channel)
{
    pid_t program = getpid(), watcher = 0;
    int named[2], attached[2];

    program_channel = channel;
    if (pipe2(named, O_CLOEXEC) != 0 || pipe2(attached, O_CLOEXEC) != 0)
        return;

    pid_t child = fork();
    if (child == 0 && fork() == 0)
        be_watcher(program, named, attached);
    if (child == 0)
        _Exit(EXIT_SUCCESS);
    waitpid(child, NULL, 0);
    close(attached[1]);
    if (read(attached[0], &watcher, sizeof watcher) == sizeof watcher)
        prctl(SET_PTRACER, (unsigned long)watcher, 0UL, 0UL, 0UL);
    close(named[1]);
    while (read(attached[0], &watcher, sizeof watcher) > 0)
        continue;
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

void watchers_set_handlers(void)
{
    static const int fatal[] = {SIGPIPE, SIGINT,  SIGTERM, SIGHUP,
                                SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};

    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        (void)signal(fatal[i], end_by);
    (void)signal(SIGCHLD, do_nothing);
}
