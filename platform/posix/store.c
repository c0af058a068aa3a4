/* The user's own files: where they are, whether to trust one, and how to replace one. */
#include "cause.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The XDG rules say to ignore a relative path. */
static char *user_path(const char *variable, const char *under_home, const char *name)
{
    const char *folder = getenv(variable), *home = getenv("HOME");

    if (folder && *folder == '/')
        return text_join(folder, "", name);
    return home && *home == '/' ? text_join(home, under_home, name) : NULL;
}

char *platform_settings_file(enum platform_scope scope)
{
    if (scope == PLATFORM_SYSTEM)
        return text_copy("/etc/clshim.conf");
    return user_path("XDG_CONFIG_HOME", "/.config", "/clshim.conf");
}

char *platform_cache_folder(void)
{
    return user_path("XDG_CACHE_HOME", "/.cache", "/clshim");
}

void platform_settings_list(enum platform_scope scope, platform_setting_visitor *visit,
                            void *context)
{
    (void)scope, (void)visit, (void)context;
}

bool platform_file_is_own(const char *path, struct platform_cause *cause)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return cause_set_system(cause, errno);
    if (status.st_uid != geteuid())
        return cause_set(cause, "it belongs to another user");

    /* Where each user has a group of their own, files are group-writable by default. */
    bool has_private_group = status.st_gid == getegid() && status.st_gid == status.st_uid;
    if (status.st_mode & S_IWOTH || (status.st_mode & S_IWGRP && !has_private_group))
        return cause_set(cause, "other users may write to it (chmod go-w mends that)");
    return true;
}

/* Under sudo -E, root would otherwise leave folders of its own in the user's home. */
static bool make_folders(char *path, struct platform_cause *cause)
{
    struct stat status;
    bool is_own = false;

    for (char *end = path; (end = strchr(end + 1, '/'));) {
        *end = '\0';
        if (stat(path, &status) == 0)
            is_own = status.st_uid == geteuid() || status.st_mode & S_ISVTX;
        else if (is_own)
            mkdir(path, 0700);
        *end = '/';
    }
    return is_own || cause_set(cause, "its folder belongs to another user");
}

bool platform_file_replace(const char *path, const char *data, size_t size, bool is_public,
                           struct platform_cause *cause)
{
    char *temporary = text_join(path, ".XXXXXX", "");
    struct platform_output *output = NULL;

    if (!temporary)
        return cause_set_system(cause, ENOMEM);

    bool done = make_folders(temporary, cause);
    int file = done ? mkostemp(temporary, O_CLOEXEC) : -1;
    if (file >= 0) {
        struct stat old;

        fchmod(file, stat(path, &old) == 0 ? old.st_mode & 0777 : is_public ? 0644 : 0600);
        close(file);
        output = platform_output_open(temporary, cause);
    } else if (done) {
        cause_set_system(cause, errno);
    }
    done = output && platform_output_write(output, data, size, cause) &&
           (rename(temporary, path) == 0 || cause_set_system(cause, errno));
    if (output)
        platform_output_close(output);
    if (!done && file >= 0)
        unlink(temporary);
    free(temporary);
    return done;
}
