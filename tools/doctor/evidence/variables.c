#include "variables.h"

#include "common/files.h"
#include "common/system.h"
#include "machine.h"
#include "os_program.h"
#include "pool_array.h"
#include "text.h"

const char *variables_get(const char *name)
{
    struct strings variables = machine_variables();
    const char *prefix = format("%s=", name);

    for (size_t i = 0; i < variables.count; i++) {
        const char *entry = variables.items[i];

        if (text_starts_with(entry, prefix) ||
            (system_uses_pe && text_matches(format("%s*", prefix), entry)))
            return entry + strlen(prefix);
    }
    return NULL;
}

static void extend(struct change *change, const char *name, const char *value)
{
    change->variables[change->count].name = name;
    change->variables[change->count].value = value;
    change->variables[change->count].before = variables_get(name);
    change->count++;
}

struct change variables_setting(const char *name, const char *value)
{
    struct change change = {0};

    extend(&change, name, value);
    return change;
}

void variables_apply(const struct change *change)
{
    for (size_t i = 0; i < change->count; i++)
        os_program_set(change->variables[i].name, change->variables[i].value);
}

void variables_undo(const struct change *change)
{
    for (size_t i = 0; i < change->count; i++)
        os_program_set(change->variables[i].name, change->variables[i].before);
}

void variables_add(struct changes *list, struct change change)
{
    *POOL_APPEND(list->items, list->count) = change;
}

void variables_add_unsettings(struct changes *list, const char *globs)
{
    struct strings variables = machine_variables();

    for (size_t i = 0; i < variables.count; i++) {
        const char *entry = variables.items[i];
        const char *name = format("%.*s", (int)strcspn(entry, "="), entry);

        if (list_matches(globs, name))
            variables_add(list, variables_setting(name, NULL));
    }
}

/* PATH is long, and most of it holds nothing that a driver could load by mistake. */
static bool has_own_dlls(const char *folder)
{
    return *folder && !text_matches("?:\\windows*", folder) &&
           paths_matching(format("%s/*.dll", folder)).count;
}

static void add_droppings(struct changes *list, const char *name, const char *separator)
{
    struct strings entries = strings_split(variables_get(name), separator);

    for (size_t i = 0; i < entries.count; i++) {
        struct strings rest = {0};
        const char *value = NULL;

        if (system_uses_pe && !has_own_dlls(entries.items[i]))
            continue;
        for (size_t k = 0; k < entries.count; k++) {
            if (k != i)
                strings_add(&rest, entries.items[k]);
        }
        if (rest.count)
            value = strings_join(&rest, separator, SIZE_MAX);

        struct change change = variables_setting(name, value);
        change.entry = entries.items[i];
        variables_add(list, change);
    }
}

void variables_add_droppings(struct changes *list)
{
    if (system_uses_pe) {
        add_droppings(list, "PATH", ";");
        return;
    }
    add_droppings(list, "LD_PRELOAD", ":");
    add_droppings(list, "LD_LIBRARY_PATH", ":");
}

void variables_add_switches(struct changes *list, const char *const switches[2][2])
{
    struct change change = {0};

    for (size_t i = 0; i < CHANGE_MOST_VARIABLES && switches[i][0]; i++)
        extend(&change, switches[i][0], switches[i][1]);
    if (change.count)
        variables_add(list, change);
}
