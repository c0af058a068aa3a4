/* Works out what kept a process from a file: the file's modes, a group, a mount or a policy. */
#pragma once

#include "common/string_list.h"

enum barrier_kind {
    BARRIER_NONE,
    BARRIER_GROUP,           /* joining the group would let the user in */
    BARRIER_GROUP_NOT_TAKEN, /* the user is in that group, and the process is not */
    BARRIER_MODE,
    BARRIER_NODEV,         /* the node lies on a mount that allows no devices */
    BARRIER_DEVICE_POLICY, /* the modes allow it, and a control group does not */
    BARRIER_POLICY,        /* the modes allow it, and a security module does not */
};

struct barrier {
    enum barrier_kind kind;
    const char *path;         /* the file itself, or the folder on the way that is at fault */
    const char *user, *group; /* the process's and the file's: names, or else numbers */
    unsigned long group_id;
    const char *label; /* the process's, under AppArmor or SELinux; or "" */
};

/* For a path that the process was refused, with this errno. 0 stands for this process. */
struct barrier barrier_find(unsigned long process, const char *path, int error, bool creates);

/* The device nodes that fit a comma list of patterns. */
struct nodes {
    struct strings present;
    struct strings missing; /* the patterns that nothing fits */
    struct barrier *barred; /* for each that this process may not open */
    size_t barred_count;
};

struct nodes barrier_check_nodes(const char *patterns);

/* Whether this system has such nodes at all. */
extern const bool barrier_nodes_are_used;
