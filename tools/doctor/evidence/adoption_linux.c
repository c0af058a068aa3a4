#include "adoption.h"

#include "common/pool.h"
#include "kernel_files.h"
#include "text.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CAPABILITY_VERSION = 0x20080522,
    CAPABILITY_COUNT = 64,
};

static const struct {
    int resource;
    const char *name;
} limits[] = {
    {RLIMIT_AS, "Max address space"},  {RLIMIT_DATA, "Max data size"},
    {RLIMIT_STACK, "Max stack size"},  {RLIMIT_MEMLOCK, "Max locked memory"},
    {RLIMIT_NOFILE, "Max open files"}, {RLIMIT_NPROC, "Max processes"},
};

/* Everything is read first, since /proc may look different afterwards. */
struct model {
    struct strings users, own_groups, groups, variables;
    bool has_variables, is_set_id;
    uint64_t capabilities;
    const char *limits[COUNT_OF(limits)];
    int user_space, mount_space, id_space, root, folder; /* -1 where it is this command's too */
    bool has_other_policy, has_other_filter, has_other_group, may_restrict_itself;
};

/* The variables of a set-id program were chosen by someone with fewer rights than it has. */
static bool is_set_id(unsigned long id)
{
    int file = open(kernel_file_of(id, "auxv"), O_RDONLY | O_CLOEXEC);
    unsigned long entry[2];
    bool answer = true;

    if (file < 0)
        return true;
    while (read(file, entry, sizeof entry) == sizeof entry) {
        if (entry[0] == AT_SECURE)
            answer = entry[1] != 0;
    }
    close(file);
    return answer;
}

static int open_if_other(unsigned long id, const char *name)
{
    struct stat theirs, ours;

    if (stat(kernel_file_of(id, name), &theirs) == 0 && stat(kernel_file_of(0, name), &ours) == 0 &&
        theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino)
        return -1;
    return open(kernel_file_of(id, name), O_RDONLY | O_CLOEXEC);
}

static bool differs(unsigned long id, const char *file, const char *key)
{
    return strcmp(kernel_file_value(kernel_file_of(id, file), key),
                  kernel_file_value(kernel_file_of(0, file), key)) != 0;
}

/* The lines of the control groups that can hold a device policy, in either version. */
static const char *device_groups_of(unsigned long id)
{
    struct strings lines = kernel_file_pieces(kernel_file_of(id, "cgroup"), '\n'), groups = {0};

    for (size_t i = 0; i < lines.count; i++) {
        if (list_matches("0::*, *:devices:*", lines.items[i]))
            strings_add(&groups, lines.items[i]);
    }
    return strings_join(&groups, " ", SIZE_MAX);
}

static struct model read_model(unsigned long id)
{
    struct model model = {.is_set_id = is_set_id(id)};

    model.users = kernel_file_status(id, "Uid:");
    model.own_groups = kernel_file_status(id, "Gid:");
    model.groups = kernel_file_status(id, "Groups:");
    model.capabilities =
        strtoull(kernel_file_value(kernel_file_of(id, "status"), "CapEff:"), NULL, 16);
    model.variables = kernel_file_pieces(kernel_file_of(id, "environ"), '\0');
    model.has_variables = errno == 0;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        model.limits[i] = kernel_file_value(kernel_file_of(id, "limits"), limits[i].name);
    model.user_space = open_if_other(id, "ns/user");
    model.mount_space = open_if_other(id, "ns/mnt");
    model.id_space = open_if_other(id, "ns/pid");
    model.root = open_if_other(id, "root");
    if (model.mount_space >= 0 && model.root < 0)
        model.root = open(kernel_file_of(id, "root"), O_RDONLY | O_CLOEXEC);
    model.folder = open(kernel_file_of(id, "cwd"), O_RDONLY | O_CLOEXEC);
    model.has_other_policy = differs(id, "attr/current", "");
    model.has_other_filter = differs(id, "status", "Seccomp:");
    model.has_other_group = strcmp(device_groups_of(id), device_groups_of(0)) != 0;
    model.may_restrict_itself = differs(id, "status", "NoNewPrivs:");

    /* It may have started another program meanwhile. */
    model.is_set_id |= is_set_id(id);
    return model;
}

/* Only a child gets into a namespace of process ids, and that namespace's /proc knows no other. */
static void go_on_in_child(void)
{
    pid_t child = fork();
    int status = 0;

    if (child <= 0)
        return;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!WIFEXITED(status))
        _Exit(EXIT_FAILURE);
    _Exit(WEXITSTATUS(status));
}

/* The owner of a namespace of users, as of a rootless container, gets its rights by entering it. */
static bool take_mounts(const struct model *model)
{
    if (model->user_space >= 0 && geteuid() != 0)
        setns(model->user_space, CLONE_NEWUSER);
    if (model->mount_space >= 0 && setns(model->mount_space, CLONE_NEWNS) != 0)
        return false;
    if (model->root >= 0 && (fchdir(model->root) != 0 || chroot(".") != 0))
        return false;
    if (model->id_space >= 0 && setns(model->id_space, CLONE_NEWPID) == 0)
        go_on_in_child();
    return model->folder < 0 || fchdir(model->folder) == 0 || chdir("/") == 0;
}

static bool take_limits(const struct model *model)
{
    bool has_all = true;

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;

        if (!*model->limits[i] || getrlimit(limits[i].resource, &limit) != 0)
            continue;
        limit.rlim_cur = limit.rlim_max;
        if (!text_starts_with(model->limits[i], "unlimited"))
            limit.rlim_cur = (rlim_t)strtoull(model->limits[i], NULL, 10);
        if (limit.rlim_cur < limit.rlim_max)
            has_all &= setrlimit(limits[i].resource, &limit) == 0;
        else
            setrlimit(limits[i].resource, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    }
    return has_all;
}

static bool take_groups(const struct model *model, bool are_same)
{
    gid_t *groups = must(calloc(model->groups.count + 1, sizeof *groups));
    gid_t own = (gid_t)strtoul(model->own_groups.items[1], NULL, 10);

    if (are_same)
        return true;
    for (size_t i = 0; i < model->groups.count; i++)
        groups[i] = (gid_t)strtoul(model->groups.items[i], NULL, 10);
    return setgroups(model->groups.count, groups) == 0 && setresgid(own, own, own) == 0;
}

/* Root in a container has few of root's capabilities, and must get no more here. */
static bool take_user(const struct model *model, bool is_same)
{
    uid_t user = (uid_t)strtoul(model->users.items[1], NULL, 10);
    uint64_t kept = model->capabilities;
    uint32_t header[2] = {CAPABILITY_VERSION, 0}, sets[2][3] = {{0}};

    /* Those of another namespace of users count only there. */
    if (model->user_space >= 0)
        kept = 0;
    for (unsigned long i = 0; i < CAPABILITY_COUNT; i++) {
        if (!(kept >> i & 1))
            prctl(PR_CAPBSET_DROP, i, 0UL, 0UL, 0UL);
    }
    if (!is_same && setresuid(user, user, user) != 0)
        return false;
    if (syscall(SYS_capget, header, sets) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(sets[0]); i++) {
        sets[0][i] &= (uint32_t)kept;
        sets[1][i] &= (uint32_t)(kept >> 32);
    }
    return syscall(SYS_capset, header, sets) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0;
}

static void take_variables(const struct model *model)
{
    clearenv();
    for (size_t i = 0; i < model->variables.count; i++)
        putenv((char *)model->variables.items[i]);
}

static void close_model(const struct model *model)
{
    const int files[] = {model->user_space, model->mount_space, model->id_space, model->root,
                         model->folder};

    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i] >= 0)
            close(files[i]);
    }
}

static struct strings policies_of(const struct model *model)
{
    struct strings policies = {0};

    if (model->has_other_policy)
        strings_add(&policies, "security label");
    if (model->has_other_filter)
        strings_add(&policies, "filter of system calls");
    if (model->has_other_group)
        strings_add(&policies, "control group's device policy");
    if (model->may_restrict_itself)
        strings_add(&policies, "Landlock rules");
    return policies;
}

struct adoption adoption_take_on(unsigned long id)
{
    struct model model = read_model(id);
    bool has_same_groups = !differs(id, "status", "Groups:") && !differs(id, "status", "Gid:");
    bool has_same_user = !differs(id, "status", "Uid:"), is_root = geteuid() == 0;
    struct adoption adoption = {0};

    if (model.is_set_id || !model.has_variables || model.users.count < 2 ||
        model.own_groups.count < 2) {
        strings_add(&adoption.left_out, "user");
        strings_add(&adoption.left_out, "variables");
        close_model(&model);
        return adoption;
    }

    bool has_mounts = take_mounts(&model);
    close_model(&model);
    if (!has_mounts)
        strings_add(&adoption.left_out, "mounts");
    if (!take_limits(&model))
        strings_add(&adoption.left_out, "limits");

    bool has_groups = take_groups(&model, has_same_groups);
    if (!has_groups)
        strings_add(&adoption.left_out, "groups");

    bool has_user = take_user(&model, has_same_user);
    if (!has_user)
        strings_add(&adoption.left_out, "user");
    adoption.policies = policies_of(&model);
    adoption.allows_trials = has_mounts && has_user && (has_groups || !is_root);
    adoption.has_variables = has_user && (has_groups || !is_root);
    if (adoption.has_variables)
        take_variables(&model);
    return adoption;
}
