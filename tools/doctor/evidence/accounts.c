#include "accounts.h"

#include "common/string_list.h"

#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

const char *accounts_user(const char *number)
{
    const struct passwd *user = getpwuid((uid_t)strtoul(number, NULL, 10));

    if (!user)
        return number;
    return format("%s", user->pw_name);
}

const char *accounts_group(const char *number)
{
    const struct group *group = getgrgid((gid_t)strtoul(number, NULL, 10));

    if (!group)
        return number;
    return format("%s", group->gr_name);
}

bool accounts_is_member(const char *user_number, const char *group_number)
{
    const struct passwd *user = getpwuid((uid_t)strtoul(user_number, NULL, 10));
    const struct group *group = getgrgid((gid_t)strtoul(group_number, NULL, 10));

    if (!user || !group)
        return false;
    for (char *const *member = group->gr_mem; *member; member++) {
        if (strcmp(*member, user->pw_name) == 0)
            return true;
    }
    return user->pw_gid == group->gr_gid;
}
