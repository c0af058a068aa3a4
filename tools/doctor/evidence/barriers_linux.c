#include "barriers.h"

#include "accounts.h"
#include "common/files.h"
#include "kernel_files.h"
#include "pool_array.h"
#include "text.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    FOR_FILES = 3,            /* which of a status line's four ids files are checked against */
    OVERRIDES_MODES = 1 << 1, /* CAP_DAC_OVERRIDE */
};

const bool barrier_nodes_are_used = true;

struct identity {
    const char *user, *root;
    struct strings groups;
    bool overrides_modes;
};

static bool read_identity(unsigned long process, struct identity *who)
{
    struct strings users = kernel_file_status(process, "Uid:");
    struct strings groups = kernel_file_status(process, "Gid:");
    struct strings powers = kernel_file_status(process, "CapEff:");

    if (users.count <= FOR_FILES || groups.count <= FOR_FILES || !powers.count)
        return false;
    who->user = users.items[FOR_FILES];
    who->groups = kernel_file_status(process, "Groups:");
    strings_add(&who->groups, groups.items[FOR_FILES]);
    who->overrides_modes = strtoull(powers.items[0], NULL, 16) & OVERRIDES_MODES;
    who->root = kernel_file_of(process, "root");
    return true;
}

/* `wanted` is a sum of R_OK, W_OK and X_OK, which are also the bits of a mode. */
static bool grants(mode_t bits, mode_t wanted)
{
    return (bits & wanted) == wanted;
}

static enum barrier_kind judge_modes(const struct identity *who, const struct stat *file,
                                     mode_t wanted)
{
    const char *group = format("%lu", (unsigned long)file->st_gid);
    mode_t own_bits = file->st_mode;
    bool is_owner = strtoul(who->user, NULL, 10) == file->st_uid;

    if (is_owner)
        own_bits = file->st_mode >> 6;
    else if (strings_have(&who->groups, group))
        own_bits = file->st_mode >> 3;
    if (who->overrides_modes || grants(own_bits, wanted))
        return BARRIER_NONE;
    if (is_owner || file->st_gid == 0 || !grants(file->st_mode >> 3, wanted))
        return BARRIER_MODE;
    if (accounts_is_member(who->user, group))
        return BARRIER_GROUP_NOT_TAKEN;
    return BARRIER_GROUP;
}

static mode_t wanted_of(const struct stat *file, bool is_last, bool creates)
{
    if (!is_last)
        return X_OK;
    if (creates)
        return W_OK;
    if (S_ISCHR(file->st_mode))
        return R_OK | W_OK;
    return R_OK;
}

static enum barrier_kind judge_policy(const char *path, int error)
{
    struct statvfs mount;
    struct stat file;

    if (stat(path, &file) != 0)
        return BARRIER_NONE;
    if (!S_ISCHR(file.st_mode))
        return BARRIER_POLICY;
    if (statvfs(path, &mount) == 0 && mount.f_flag & ST_NODEV)
        return BARRIER_NODEV;
    if (error == EPERM)
        return BARRIER_DEVICE_POLICY;
    return BARRIER_POLICY;
}

/* Follows the path from the root, up to the first part whose modes stand in the way. */
static void walk(const struct identity *who, const char *path, bool creates,
                 struct barrier *barrier)
{
    for (const char *end = path; *end && !barrier->kind;) {
        struct stat file;

        end = strchrnul(end + 1, '/');
        barrier->path = format("%.*s", (int)(end - path), path);
        if (stat(format("%s%s", who->root, barrier->path), &file) != 0)
            return;
        barrier->kind = judge_modes(who, &file, wanted_of(&file, !*end, creates));
        barrier->group_id = file.st_gid;
    }
}

struct barrier barrier_find(unsigned long process, const char *path, int error, bool creates)
{
    struct barrier barrier = {0};
    struct identity who;

    if ((error != EACCES && error != EPERM) || *path != '/' || !read_identity(process, &who))
        return barrier;
    if (creates && access(format("%s%s", who.root, path), F_OK) != 0)
        path = folder_of(path);
    if (!process && text_starts_with(path, "/dev/"))
        path = real_path(path);
    walk(&who, path, creates, &barrier);
    if (!barrier.kind)
        barrier.kind = judge_policy(format("%s%s", who.root, path), error);
    barrier.user = accounts_user(who.user);
    barrier.group = accounts_group(format("%lu", barrier.group_id));
    barrier.label = kernel_file_value(kernel_file_of(process, "attr/current"), "");
    return barrier;
}

static void check_node(const char *path, struct nodes *nodes)
{
    struct stat status;

    strings_add(&nodes->present, path);
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode) || access(path, R_OK | W_OK) == 0)
        return;

    struct barrier barrier = barrier_find(0, path, errno, false);
    if (barrier.kind)
        *POOL_APPEND(nodes->barred, nodes->barred_count) = barrier;
}

struct nodes barrier_check_nodes(const char *patterns)
{
    struct nodes nodes = {0};

    if (!patterns)
        return nodes;

    char *rest = format("%s", patterns);
    for (const char *pattern; (pattern = text_next_item(&rest));) {
        struct strings paths = paths_matching(pattern);

        if (!paths.count)
            strings_add(&nodes.missing, pattern);
        for (size_t i = 0; i < paths.count; i++)
            check_node(paths.items[i], &nodes);
    }
    return nodes;
}
