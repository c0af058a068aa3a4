#include "linker_defaults.h"

#include "common/files.h"
#include "common/system.h"
#include "text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIST "search path="

/* Starts this command with a search that must fail, and returns the linker's account of it. */
static const char *account_of_search(void)
{
    static char account[32768];
    const char *tunables = getenv("GLIBC_TUNABLES");
    const char *argv[] = {system_own_path(), "--version", NULL};
    const char *variables[] = {"LD_DEBUG=libs", "LD_PRELOAD=libclshim-none.so",
                               "LD_LIBRARY_PATH=/@folder:/@lib/$LIB:/@platform/$PLATFORM",
                               format("GLIBC_TUNABLES=%s", tunables ? tunables : ""), NULL};
    size_t size = 0;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return "";

    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execve(argv[0], (char *const *)argv, (char *const *)variables);
        _exit(1);
    }
    close(ends[1]);
    for (ssize_t count; (count = read(ends[0], account + size, sizeof account - 1 - size)) > 0;)
        size += (size_t)count;
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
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
