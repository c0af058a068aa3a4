#include "disable.h"

#include "common/console.h"
#include "common/options.h"
#include "common/string_list.h"
#include "disabled.h"
#include "discovery/by_name.h"
#include "plan.h"
#include "usual.h"

/* Whatever a settings file would read as syntax becomes a wildcard. */
static const char *as_pattern(const char *name)
{
    char *pattern = format("%s", name);

    for (char *at = pattern; *at; at++) {
        if ((unsigned char)*at <= ' ' || strchr(",#\"'", *at) || (at == pattern && *at == '-'))
            *at = '?';
    }
    return pattern;
}

/* How many drivers the pattern names, of all those registered or of those that would be loaded. */
static size_t count_drivers(const char *pattern, bool chosen_only, struct strings *names)
{
    struct candidates drivers = {0};
    struct settings settings;
    size_t count = 0;

    settings_read(&settings);
    plan_find_drivers(&settings, &drivers);
    if (chosen_only)
        plan_select_drivers(&settings, &drivers);
    for (size_t i = 0; i < drivers.count; i++) {
        count += by_name_matches(pattern, &drivers.items[i]);
        strings_add(names, format("%s", drivers.items[i].name));
    }
    candidates_free(&drivers);
    settings_free(&settings);
    return count;
}

static int edit(char **args, bool disables)
{
    static const struct option_spec specs[] = {{.name = "--system"}, {0}};
    struct options options = {.specs = specs, .rest = args};
    enum os_scope scope = OS_USER;
    struct cause cause;
    struct strings names = {0};
    const char *name = NULL;

    while (options_next(&options)) {
        if (options.spec)
            scope = OS_SYSTEM;
        else if (options.is_operand && **options.word && !name)
            name = as_pattern(*options.word);
        else
            return options_refuse(&options);
    }
    if (!name)
        return usage_error("a driver's name is needed");

    usual_include_library();

    size_t registered = count_drivers(name, false, &names);
    if (!registered && disables)
        return complain(EXIT_PROBLEMS, "no driver is called %s. There are: %s", name,
                        names.count ? strings_join(&names, ", ", 50) : "none");

    const char *place = disabled_store(scope, name, disables, &cause);
    if (!place)
        return complain(EXIT_PROBLEMS, "cannot change the settings: %s", cause.text);
    say("%s is %s in %s", name, disables ? "disabled" : "not disabled", place);
    if (count_drivers(name, true, &names) != (disables ? 0 : registered))
        return complain(EXIT_PROBLEMS, "another setting still has it %s; clshim doctor lists them",
                        disables ? "loaded" : "left out");
    return 0;
}

int command_disable(char **args)
{
    return edit(args, true);
}

int command_enable(char **args)
{
    return edit(args, false);
}
