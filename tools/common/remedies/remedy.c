#include "remedy.h"

#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_process.h"

#include <string.h>

const char *remedy_own_command(void)
{
    static const char *command;

    if (command)
        return command;

    const char *found = system_find_program("clshim");
    command = remedy_quote(system_own_path());
    if (found && strcmp(real_path(found), system_own_path()) == 0)
        command = "clshim";
    return command;
}

const char *remedy_command_line(char *const *argv)
{
    struct strings words = {0};

    for (; *argv; argv++)
        strings_add(&words, remedy_quote(*argv));
    return strings_join(&words, " ", SIZE_MAX);
}

const char *remedy_disable(const char *driver)
{
    if (*driver == '-')
        return format("%s disable -- %s", remedy_own_command(), remedy_quote(driver));
    return format("%s disable %s", remedy_own_command(), remedy_quote(driver));
}

const char *remedy_add_to_list(const char *variable, const char *item)
{
    const char *earlier = keep(os_variable(variable));

    if (!earlier)
        return remedy_set(variable, item);
    return remedy_set(variable, format("%s%s%s", earlier, remedy_list_separator, item));
}

const char *remedy_replace_in_list(const char *variable, const char *item, const char *replacement)
{
    struct strings entries = strings_split(keep(os_variable(variable)), remedy_list_separator);
    struct strings kept = {0};

    for (size_t i = 0; i < entries.count; i++) {
        if (strcmp(entries.items[i], item) != 0)
            strings_add(&kept, entries.items[i]);
        else if (replacement)
            strings_add(&kept, replacement);
    }
    if (!kept.count)
        return remedy_set(variable, NULL);
    return remedy_set(variable, strings_join(&kept, remedy_list_separator, SIZE_MAX));
}
