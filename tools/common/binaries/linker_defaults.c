#include "linker_defaults.h"

#include "common/child.h"
#include "common/files.h"
#include "common/string_list.h"
#include "common/system.h"
#include "text.h"

#include <stdlib.h>

#define LIST "search path="

struct defaults {
    struct strings subfolders, folders;
    const char *lib, *platform;
};

/* Starts this command with a search that must fail, and returns the linker's account of it. */
static const char *account_of_search(void)
{
    const char *tunables = getenv("GLIBC_TUNABLES");

    if (!tunables)
        tunables = "";

    const char *argv[] = {system_own_path(), "--version", NULL};
    const char *variables[] = {"LD_DEBUG=libs", "LD_PRELOAD=libclshim-none.so",
                               "LD_LIBRARY_PATH=/@folder:/@lib/$LIB:/@platform/$PLATFORM",
                               format("GLIBC_TUNABLES=%s", tunables), NULL};
    struct child_options options = {.output = CHILD_OUTPUT_READ, .variables = variables};
    struct cause cause;
    struct child *child = child_try(argv, &options, &cause);

    if (!child)
        return "";

    const char *account = child_read_output(child);
    child_wait(child, CHILD_FOREVER);
    return account;
}

/* A folder comes after its subfolders, so the last entry for each is the bare one. */
static void learn_from_variable(struct defaults *defaults, const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];

        if (text_starts_with(folder, "/@folder/"))
            strings_add(&defaults->subfolders, folder + strlen("/@folder"));
        if (text_starts_with(folder, "/@lib/"))
            defaults->lib = folder + strlen("/@lib/");
        if (text_starts_with(folder, "/@platform/"))
            defaults->platform = folder + strlen("/@platform/");
    }
}

static void learn_from_system(struct defaults *defaults, const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        bool is_subfolder = false;

        for (size_t k = 0; k < defaults->subfolders.count; k++)
            is_subfolder |= text_ends_with(folders->items[i], defaults->subfolders.items[k]);
        if (!is_subfolder)
            strings_add(&defaults->folders, folders->items[i]);
    }
}

static void learn(struct defaults *defaults)
{
    struct strings lines = strings_split(account_of_search(), "\n");

    for (size_t i = 0; i < lines.count && !defaults->folders.count; i++) {
        const char *list = strstr(lines.items[i], LIST);

        if (!list)
            continue;
        list += strlen(LIST);

        struct strings folders = strings_split(format("%.*s", (int)strcspn(list, "\t"), list), ":");
        if (strstr(list, "(system search path)"))
            learn_from_system(defaults, &folders);
        else if (!defaults->lib)
            learn_from_variable(defaults, &folders);
    }
}

void linker_defaults_apply(struct search_rules *rules)
{
    static struct defaults defaults;
    static bool has_asked;

    if (!has_asked)
        learn(&defaults);
    has_asked = true;
    rules->lib = defaults.lib;
    rules->platform = defaults.platform;
    rules->subfolders = (struct search_list){defaults.subfolders.items, defaults.subfolders.count};
    if (defaults.folders.count)
        rules->defaults = (struct search_list){defaults.folders.items, defaults.folders.count};
}
