#include "nodes.h"

#include "common/string_list.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

const bool nodes_are_used = true;

struct node_access nodes_access(const char *path)
{
    const struct passwd *user = getpwuid(geteuid());
    struct node_access result = {.is_barred = true};
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode) || access(path, R_OK | W_OK) == 0)
        return (struct node_access){0};

    const struct group *group = getgrgid(status.st_gid);
    if (user && group && status.st_gid != 0 && (status.st_mode & 060) == 060) {
        result.group = format("%s", group->gr_name);
        result.user = format("%s", user->pw_name);
    }
    return result;
}
