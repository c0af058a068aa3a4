#include "refusals.h"

#include "common/remedies/remedy.h"
#include "doctor/evidence/machine.h"
#include "text.h"

#include <errno.h>

enum {
    UNMAPPED_ID = 65534 /* what a namespace of users shows for an id that it does not have */
};

static const char *policy_of(const struct barrier *barrier)
{
    if (barrier->kind == BARRIER_DEVICE_POLICY)
        return "the device policy of its service or container";
    if (!*barrier->label || list_matches("unconfined, kernel", barrier->label))
        return "a security policy";
    return format("a security policy (the process is labelled %s)", barrier->label);
}

static const char *reason_for(const struct barrier *barrier)
{
    switch (barrier->kind) {
    case BARRIER_GROUP:
        return format("the user %s is not in its group, %s", barrier->user, barrier->group);
    case BARRIER_GROUP_NOT_TAKEN:
        return format(
            "the user %s belongs to its group, %s, but the process has not taken that group",
            barrier->user, barrier->group);
    case BARRIER_MODE:
        return format("the mode of %s keeps the user %s out", barrier->path, barrier->user);
    case BARRIER_NODEV:
        return "it lies on a file system that is mounted nodev";
    default:
        return format("its mode and the groups allow it, so %s forbids it", policy_of(barrier));
    }
}

static bool is_name(const char *text)
{
    return text[strspn(text, "0123456789")] != '\0';
}

static void advise_on_group(const struct barrier *barrier, struct finding *finding)
{
    if (barrier->group_id == UNMAPPED_ID && machine_get()->sandbox) {
        finding->remedy =
            "That stands for a group of the host, which a rootless container cannot see. Join that "
            "group on the host, and start the container with --group-add keep-groups";
        return;
    }
    if (barrier->kind == BARRIER_GROUP_NOT_TAKEN) {
        finding->remedy = format(
            "Log in again, or restart the service. A program that changes user by itself must call "
            "initgroups; or have systemd start it as that user, with SupplementaryGroups=%s",
            barrier->group);
        return;
    }
    finding->remedy =
        format("Join the group %s, and log in again or restart the service", barrier->group);
    if (is_name(barrier->group) && is_name(barrier->user))
        finding->command = format("sudo usermod -aG %s %s", remedy_quote(barrier->group),
                                  remedy_quote(barrier->user));
    if (machine_get()->sandbox != SANDBOX_CONTAINER)
        return;
    finding->remedy = format("Start the container with --group-add %lu", barrier->group_id);
    if (finding->command)
        finding->remedy =
            format("%s. Or join the group inside it, and log in again", finding->remedy);
}

static void advise_on_barrier(const struct barrier *barrier, struct finding *finding)
{
    if (barrier->kind == BARRIER_GROUP || barrier->kind == BARRIER_GROUP_NOT_TAKEN)
        advise_on_group(barrier, finding);
    else if (barrier->kind == BARRIER_MODE)
        finding->remedy = format("Give that user access to %s", barrier->path);
    else if (barrier->kind == BARRIER_NODEV)
        finding->remedy = "Mount it without nodev";
    else if (barrier->kind == BARRIER_DEVICE_POLICY)
        finding->remedy = format(
            "Allow it: with DeviceAllow=%s rw for a service, or with --device %s for a container",
            barrier->path, barrier->path);
    else
        finding->remedy = "Allow it in the AppArmor, SELinux or Landlock policy; the system's log "
                          "usually names the denial";
}

struct finding refusals_of_node(const struct barrier *barrier)
{
    struct finding finding = {
        .is_problem = true,
        .code = "device_node",
        .subject = barrier->path,
        .cause =
            format("drivers may not open it, and so do not see the GPU: %s", reason_for(barrier)),
    };

    advise_on_barrier(barrier, &finding);
    if (barrier->kind == BARRIER_MODE) {
        finding.remedy = "Open it up; a udev rule makes that last";
        finding.command = format("sudo chmod a+rwX %s", remedy_quote(barrier->path));
    }
    return finding;
}

static bool is_node(const struct miss *miss)
{
    return list_matches(vendors_gpu_nodes, miss->name) ||
           text_matches("/dev/dri/by-path/*-render", miss->name);
}

static bool is_of_node(const struct miss *miss)
{
    return miss->barrier.kind && is_node(miss);
}

/* Drivers try much in /proc and /sys that only root may read. */
bool refusals_is_firm(const struct miss *miss)
{
    if (miss->kind == MISS_CALL || miss->kind == MISS_ADDRESS)
        return true;
    if (miss->kind == MISS_CREATE)
        return !list_matches("/proc/*, /sys/*", miss->name);
    if (miss->kind != MISS_OPEN ||
        list_matches("/proc/*, /sys/*, /dev/tty*, /dev/dri/card*", miss->name))
        return false;
    if (is_node(miss))
        return miss->error != ENOENT;
    return miss->barrier.kind || miss->error == EMFILE || miss->error == EROFS;
}

const struct miss *refusals_first_firm(const struct misses *misses)
{
    const struct miss *first = NULL;

    for (size_t i = 0; i < misses->count; i++) {
        if (is_of_node(&misses->items[i]))
            return &misses->items[i];
        if (!first && refusals_is_firm(&misses->items[i]))
            first = &misses->items[i];
    }
    return first;
}

static const char *remedy_for_call(const struct miss *miss)
{
    if (miss->error == ENOMEM)
        return "Raise its limit on memory: ulimit -v or -l, or LimitAS and LimitMEMLOCK for a "
               "service";
    if (miss->error == EAGAIN)
        return "Raise its limit on threads: ulimit -u, TasksMax for a service, or --pids-limit for "
               "a container";
    if (miss->error != EPERM && miss->error != EACCES)
        return "Make room there, or raise the quota or the limit on file size";
    return "A policy forbids that: a noexec mount, a seccomp filter, or a service's "
           "MemoryDenyWriteExecute or SystemCallFilter. Lift it for this program";
}

static const char *remedy_for(const struct miss *miss)
{
    if (miss->error == EMFILE)
        return "Raise its limit on open files: ulimit -n, or LimitNOFILE for a service";
    if (miss->error == EROFS)
        return "That folder is read-only. Make it writable, as PrivateTmp or ReadWritePaths does "
               "for a "
               "service and --tmpfs for a container; or name another in XDG_CACHE_HOME or TMPDIR";
    if (is_node(miss) && miss->error != ENOENT)
        return "The kernel's own driver refused that, and dmesg on the host says why. Reload its "
               "module or restart, and see that it matches this driver";
    switch (miss->kind) {
    case MISS_UNLOADABLE:
        return "Install what that needs, or reinstall the driver";
    case MISS_LIBRARY:
        return "If the driver needs that, install it";
    case MISS_PROGRAM:
        return "If the driver needs that, install it or put it on PATH";
    case MISS_CREATE:
        return "Make that writable, or name another place in XDG_CACHE_HOME or TMPDIR";
    case MISS_CALL:
        return remedy_for_call(miss);
    case MISS_ADDRESS:
        return "Something in the process has that address. If that is AddressSanitizer, add "
               "protect_shadow_gap=0 to ASAN_OPTIONS";
    default:
        return NULL;
    }
}

static const char *name_and_reason(const struct miss *miss)
{
    if (miss->barrier.kind)
        return format("%s (%s: %s)", miss->name, miss->why, reason_for(&miss->barrier));
    if (*miss->why)
        return format("%s (%s)", miss->name, miss->why);
    return miss->name;
}

struct finding refusals_finding(const char *driver, const struct miss *miss)
{
    static const char *const words[MISS_KINDS][2] = {
        [MISS_UNLOADABLE] = {"driver_library_unloadable",
                             "a library that it opens at run time does not load:"},
        [MISS_LIBRARY] = {"driver_library_missing", "it looked in vain for the library"},
        [MISS_PROGRAM] = {"driver_program_missing", "it looked in vain for the program"},
        [MISS_CREATE] = {"driver_cannot_write", "it could not create"},
        [MISS_OPEN] = {"driver_file_missing", "it could not open"},
        [MISS_CALL] = {"driver_call_refused", "the system refused its"},
        [MISS_ADDRESS] = {"driver_address_taken",
                          "a mapping of its memory did not get the address"},
    };
    struct finding finding = {
        .code = words[miss->kind][0],
        .subject = driver,
        .cause = format("%s %s", words[miss->kind][1], name_and_reason(miss)),
        .remedy = remedy_for(miss),
    };

    if (is_of_node(miss))
        return refusals_of_node(&miss->barrier);
    if (miss->barrier.kind && (miss->kind != MISS_CREATE || miss->barrier.kind == BARRIER_POLICY))
        advise_on_barrier(&miss->barrier, &finding);
    return finding;
}

static void add_kind(const char *driver, const struct misses *misses, enum miss_kind kind,
                     const struct miss *told, bool needs_no_action)
{
    struct finding finding = {0};

    for (size_t i = 0; i < misses->count; i++) {
        const struct miss *miss = &misses->items[i];

        if (miss->kind != kind || miss == told || is_of_node(miss))
            continue;
        if (finding.code)
            finding.cause = format("%s, %s", finding.cause, name_and_reason(miss));
        else
            finding = refusals_finding(driver, miss);
    }
    finding.is_problem = kind == MISS_UNLOADABLE && !needs_no_action;
    finding.needs_no_action = needs_no_action;
    if (finding.code)
        findings_add(finding);
}

void refusals_add_all(const char *driver, const struct misses *misses, const struct miss *told,
                      bool needs_no_action)
{
    for (size_t i = 0; i < misses->count; i++) {
        if (is_of_node(&misses->items[i]))
            findings_add(refusals_of_node(&misses->items[i].barrier));
    }

    /* Once the cause is known, the files that were not there are beside the point. */
    for (enum miss_kind kind = 0; kind < MISS_KINDS; kind++)
        add_kind(driver, misses, kind, told, needs_no_action || (told && kind != MISS_UNLOADABLE));
}
