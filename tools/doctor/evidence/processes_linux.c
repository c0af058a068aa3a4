#include "processes.h"

#include "accounts.h"
#include "common/binaries/own_files.h"
#include "common/files.h"
#include "doctor/knowledge/vendors.h"
#include "kernel_files.h"
#include "os_path.h"
#include "pool_array.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DELETED " (deleted)"

enum {
    EFFECTIVE = 1,         /* among the ids of a status line */
    START_TIME_FIELD = 20, /* of /proc/PID/stat, counted from the name */
    MOST_SHOWN = 6,
};

static void read_nodes(unsigned long id, struct strings *nodes)
{
    struct strings links = paths_matching(kernel_file_of(id, "fd/*"));

    for (size_t i = 0; i < links.count; i++) {
        char target[PATH_MAX] = "";

        if (readlink(links.items[i], target, sizeof target - 1) > 0 &&
            text_starts_with(target, "/dev/") && !text_ends_with(target, DELETED))
            strings_add(nodes, format("%s", target));
    }
}

const char *process_read_files(unsigned long id, struct process_files *files)
{
    struct strings lines = kernel_file_pieces(kernel_file_of(id, "maps"), '\n');

    if (errno == ENOENT)
        return "there is no such process";
    if (errno == EACCES)
        return "it belongs to another user, or has changed user. Run this as root";
    if (errno)
        return strerror(errno);
    for (size_t i = 0; i < lines.count; i++) {
        const char *path = strchr(lines.items[i], '/');

        if (!path || !text_matches("* r?x? *", lines.items[i]))
            continue;
        if (text_ends_with(path, DELETED)) {
            path = format("%.*s", (int)(strlen(path) - strlen(DELETED)), path);
            strings_add(&files->replaced, path);
        }
        if (!strings_have(&files->mapped, path))
            strings_add(&files->mapped, path);
    }
    read_nodes(id, &files->nodes);
    return NULL;
}

const char *process_path(unsigned long id, const char *file)
{
    return format("/proc/%lu/root%s", id, file);
}

const char *process_code_at(unsigned long id, unsigned long long address)
{
    struct strings lines = kernel_file_pieces(kernel_file_of(id, "maps"), '\n');

    for (size_t i = 0; i < lines.count; i++) {
        char *rest;
        unsigned long long start = strtoull(lines.items[i], &rest, 16);
        const char *path = strchr(rest, '/');

        if (path && address >= start && address < strtoull(rest + 1, NULL, 16))
            return path;
    }
    return "";
}

bool process_descends_from(unsigned long id, unsigned long ancestor)
{
    while (id > 1 && id != ancestor)
        id = strtoul(kernel_file_value(kernel_file_of(id, "status"), "PPid:"), NULL, 10);
    return id == ancestor;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double process_start_time(unsigned long id)
{
    const char *after_name = strrchr(kernel_file_value(kernel_file_of(id, "stat"), ""), ')');
    struct strings fields = strings_split(after_name, " ");
    struct timespec now, since_boot;

    if (fields.count <= START_TIME_FIELD)
        return 0;
    clock_gettime(CLOCK_REALTIME, &now);
    clock_gettime(CLOCK_BOOTTIME, &since_boot);

    /* The kernel rounds it down to a tick. */
    double ticks = (double)strtoull(fields.items[START_TIME_FIELD], NULL, 10) + 1;
    return seconds_of(now) - seconds_of(since_boot) + ticks / (double)sysconf(_SC_CLK_TCK);
}

double process_file_time(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return 0;
    return seconds_of(status.st_ctim);
}

static const char *joined(const struct strings *list)
{
    if (!list->count)
        return NULL;
    return strings_join(list, ", ", MOST_SHOWN);
}

static void compare(struct differences *list, const char *aspect, const char *theirs,
                    const char *ours)
{
    bool are_same = theirs == ours || (theirs && ours && strcmp(theirs, ours) == 0);

    if (!are_same)
        *POOL_APPEND(list->items, list->count) = (struct difference){aspect, theirs, ours};
}

static const char *user_of(unsigned long id)
{
    struct strings ids = kernel_file_status(id, "Uid:");

    if (ids.count <= EFFECTIVE)
        return NULL;
    return accounts_user(ids.items[EFFECTIVE]);
}

static const char *groups_of(unsigned long id)
{
    struct strings numbers = kernel_file_status(id, "Groups:"), names = {0};
    struct strings own = kernel_file_status(id, "Gid:");

    if (own.count > EFFECTIVE && !strings_have(&numbers, own.items[EFFECTIVE]))
        strings_add(&numbers, own.items[EFFECTIVE]);
    for (size_t i = 0; i < numbers.count; i++)
        strings_add(&names, accounts_group(numbers.items[i]));
    return strings_join(&names, ", ", SIZE_MAX);
}

/* The mounts that a driver may depend on, each with its device. */
static void read_mounts(unsigned long id, struct strings *keys, struct strings *names)
{
    enum {
        DEVICE = 2,
        SOURCE,
        POINT,
        OPTIONS
    };
    struct strings lines = kernel_file_pieces(kernel_file_of(id, "mountinfo"), '\n');

    for (size_t i = 0; i < lines.count; i++) {
        struct strings fields = strings_split(lines.items[i], " ");

        if (fields.count <= OPTIONS ||
            !list_matches("/, /tmp, /var/tmp, /dev, /dev/shm, /dev/dri, /sys, /home, /root, /usr, "
                          "/opt, /etc, /etc/OpenCL*",
                          fields.items[POINT]))
            continue;

        const char *name = fields.items[POINT];
        if (text_starts_with(fields.items[OPTIONS], "ro"))
            name = format("%s read-only", name);
        if (strstr(fields.items[OPTIONS], "noexec"))
            name = format("%s noexec", name);
        strings_add(names, name);
        strings_add(keys, format("%s %s %s", fields.items[DEVICE], fields.items[SOURCE], name));
    }
}

static void compare_mounts(struct differences *list, unsigned long id)
{
    struct strings keys = {0}, names = {0}, own_keys = {0}, others = {0};

    read_mounts(id, &keys, &names);
    read_mounts(0, &own_keys, &(struct strings){0});
    for (size_t i = 0; i < keys.count; i++) {
        if (!strings_have(&own_keys, keys.items[i]) && !strings_have(&others, names.items[i]))
            strings_add(&others, names.items[i]);
    }
    compare(list, "mounts", joined(&others), NULL);
}

static const char *limit_of(unsigned long id, const char *name)
{
    const char *value = kernel_file_value(kernel_file_of(id, "limits"), format("Max %s", name));

    return format("%.*s", (int)strcspn(value, " "), value);
}

/* Runtimes raise their own limits, which harms nothing. */
static void compare_limits(struct differences *list, unsigned long id)
{
    static const char *const names[] = {"address space", "data size", "stack size",   "file size",
                                        "open files",    "processes", "locked memory"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *theirs = limit_of(id, names[i]), *ours = limit_of(0, names[i]);

        if (!*theirs || strcmp(theirs, "unlimited") == 0)
            continue;
        if (strcmp(ours, "unlimited") == 0 || strtoull(theirs, NULL, 10) < strtoull(ours, NULL, 10))
            compare(list, format("limit on %s", names[i]), theirs, ours);
    }
}

/* Leaves out what clshim run adds to a list of libraries or folders. */
static const char *without_own_entries(const char *list)
{
    struct strings entries = strings_split(list, ":"), others = {0};
    const char *loader = own_loader();

    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        bool is_ours = text_ends_with(entry, "libclshim-alias.so");

        if (loader) {
            is_ours |= strcmp(real_path(entry), real_path(loader)) == 0;
            is_ours |=
                strcmp(real_path(format("%s/libOpenCL.so.1", entry)), real_path(loader)) == 0;
        }
        if (!is_ours)
            strings_add(&others, entry);
    }
    if (!others.count)
        return NULL;
    return strings_join(&others, ":", SIZE_MAX);
}

static const char *value_among(const struct strings *variables, const char *name)
{
    const char *prefix = format("%s=", name);

    for (size_t i = 0; i < variables->count; i++) {
        if (!text_starts_with(variables->items[i], prefix))
            continue;
        if (text_starts_with(name, "LD_"))
            return without_own_entries(variables->items[i] + strlen(prefix));
        return variables->items[i] + strlen(prefix);
    }
    return NULL;
}

static void add_names(struct strings *names, const struct strings *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const char *entry = variables->items[i];
        const char *name = format("%.*s", (int)strcspn(entry, "="), entry);
        bool matters =
            vendors_read_variable(name) ||
            list_matches("LD_PRELOAD, LD_LIBRARY_PATH, OCL_*, OPENCL_*, HOME, PATH", name);

        if (matters && !strings_have(names, name))
            strings_add(names, name);
    }
}

static void compare_variables(struct differences *list, unsigned long id)
{
    struct strings ours = {0}, names = {0};
    struct strings theirs = kernel_file_pieces(kernel_file_of(id, "environ"), '\0');

    if (errno)
        return;
    for (char **entry = environ; entry && *entry; entry++)
        strings_add(&ours, *entry);
    add_names(&names, &theirs);
    add_names(&names, &ours);
    for (size_t i = 0; i < names.count; i++)
        compare(list, names.items[i], value_among(&theirs, names.items[i]),
                value_among(&ours, names.items[i]));
}

/* Libraries that take over a process's memory, however they got in. */
static const char *runtimes_of(unsigned long id)
{
    struct process_files files = {0};
    struct strings names = {0};

    process_read_files(id, &files);
    for (size_t i = 0; i < files.mapped.count; i++) {
        const char *name = os_path_name(files.mapped.items[i]);

        if (list_matches("lib?san.so*, libhwasan*, libclang_rt*, lib*malloc*, vgpreload*", name))
            strings_add(&names, name);
    }
    return joined(&names);
}

static void compare_file(struct differences *list, unsigned long id, const char *aspect,
                         const char *file, const char *key)
{
    const char *theirs = kernel_file_value(kernel_file_of(id, file), key);

    if (*theirs)
        compare(list, aspect, theirs, kernel_file_value(kernel_file_of(0, file), key));
}

struct differences process_differences(unsigned long id)
{
    struct differences list = {0};

    if (!user_of(id))
        return list;
    compare(&list, "user", user_of(id), user_of(0));
    compare(&list, "groups", groups_of(id), groups_of(0));
    compare_mounts(&list, id);
    compare_limits(&list, id);
    compare_variables(&list, id);
    compare(&list, "runtimes", runtimes_of(id), NULL);
    compare_file(&list, id, "security label", "attr/current", "");
    compare_file(&list, id, "seccomp mode", "status", "Seccomp:");
    return list;
}
