/* The names of users and groups, from their numbers in decimal. Linux only. */
#pragma once

#include <stdbool.h>

/* The number itself where it has no name. */
const char *accounts_user(const char *number);
const char *accounts_group(const char *number);

/* Whether the system's lists put the user in the group. */
bool accounts_is_member(const char *user_number, const char *group_number);
