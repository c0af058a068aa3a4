#include "linker_defaults.h"

#include "common/child.h"
#include "common/files.h"
#include "common/system.h"
#include "text.h"

#include <stdlib.h>

#define LIST "search path="

/* Starts this command with a search that must fail, and returns the linker's account of it. */
static const char *account_of_search(void)
{
    const char *tunables = getenv("GLIBC_TUNABLES");
    const char *argv[] = {system_own_path(), "--version", NULL};
    const char *variables[] = {"LD_DEBUG=libs", "LD_PRELOAD=libclshim-none.so",
                               "LD_LIBRARY_PATH=/@folder:/@lib/$LIB:/@platform/$PLATFORM",
                               format("GLIBC_TUNABLES=%s", tunables ? tunables : ""), NULL};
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
static void learn_from_variable(struct linker_habits *habits, const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];

        if (text_starts_with(folder, "/@folder"))
            strings_add(&habits->subfolders, folder + strlen("/@folder"));
        if (text_starts_with(folder, "/@lib/"))
            habits->lib = folder + strlen("/@lib/");
        if (text_starts_with(folder, "/@platform/"))
            habits->platform = folder + strlen("/@platform/");
    }
}

const struct linker_habits *habits_of_linker(void)
{
    static struct linker_habits habits;

    if (habits.subfolders.count)
        return &habits;
    habits.lib = "lib";
    habits.platform = "";

    struct strings lines = strings_split(account_of_search(), "\n");
    for (size_t i = 0; i < lines.count && !habits.defaults.count; i++) {
        const char *list = strstr(lines.items[i], LIST);

        if (!list)
            continue;
        list += strlen(LIST);

        struct strings folders = strings_split(format("%.*s", (int)strcspn(list, "\t"), list), ":");
        if (strstr(list, "(system search path)"))
            habits.defaults = folders;
        else if (!habits.subfolders.count)
            learn_from_variable(&habits, &folders);
    }
    if (!habits.subfolders.count)
        strings_add(&habits.subfolders, "");
    return &habits;
}
