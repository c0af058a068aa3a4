/* Changes to this command's variables, which its children inherit, and which can be undone. */
#pragma once

#include "common/string_list.h"

enum {
    CHANGE_MOST_VARIABLES = 2
};

/* The last variable is the one that matters; any before it only make a driver heed that. */
struct change {
    struct {
        const char *name;
        const char *value, *before; /* NULL for unset */
    } variables[CHANGE_MOST_VARIABLES];
    size_t count;
    const char *entry; /* the one that it adds to a list of paths or takes out, or NULL */
    bool adds_entry;
    bool is_new_folder; /* the value is a temporary folder, which stands for any in `entry` */
};

struct changes {
    struct change *items;
    size_t count;
};

/* Unlike os_variable, this tells an empty value from none. */
const char *variables_get(const char *name);

struct change variables_setting(const char *name, const char *value);
void variables_apply(const struct change *change);
void variables_undo(const struct change *change);

/* Each adds changes to a list: one; one that unsets each variable that fits the globs; one that
 * drops each entry of the libraries' search path; and one that sets a vendor's switches, if it has
 * any. */
void variables_add(struct changes *list, struct change change);
void variables_add_unsettings(struct changes *list, const char *globs);
void variables_add_droppings(struct changes *list);
void variables_add_switches(struct changes *list, const char *const switches[2][2]);
