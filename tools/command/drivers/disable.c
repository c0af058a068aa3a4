#include "disable.h"

#include "common/console.h"
#include "common/options.h"
#include "common/remedies/remedy.h"
#include "common/string_list.h"
#include "default_loader.h"
#include "disabled.h"
#include "discovery/by_name.h"
#include "plan.h"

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

struct request {
    enum os_scope scope;
    const char *name;
};

/* Every registered driver, or only those that the settings choose. The caller frees them. */
static struct candidates find_drivers(bool chosen_only)
{
    struct candidates drivers = {0};
    struct settings settings;

    settings_read(&settings);
    plan_find_drivers(&settings, &drivers);
    if (chosen_only)
        plan_select_drivers(&settings, &drivers);
    settings_free(&settings);
    return drivers;
}

static size_t count_matches(const struct candidates *drivers, selection_matcher *matches,
                            const char *pattern)
{
    size_t count = 0;

    for (size_t i = 0; i < drivers->count; i++)
        count += matches(pattern, &drivers->items[i]);
    return count;
}

static size_t count_chosen(const char *pattern)
{
    struct candidates chosen = find_drivers(true);
    size_t count = count_matches(&chosen, by_name_matches, pattern);

    candidates_free(&chosen);
    return count;
}

/* Whether the pattern, once stored, would disable just the drivers that `name` chooses. */
static bool disables_the_same(const struct candidates *drivers, const char *pattern,
                              const char *name)
{
    for (size_t i = 0; i < drivers->count; i++) {
        const struct candidate *driver = &drivers->items[i];

        if (by_name_disables(pattern, driver) != by_name_matches(name, driver))
            return false;
    }
    return true;
}

/* Which of two namesakes is "pocl" and which "pocl-2" depends on the environment, so what is stored
 * for either is a path. */
static const char *lasting_name(const struct candidates *drivers, const char *name)
{
    for (size_t i = 0; i < drivers->count; i++) {
        const struct candidate *driver = &drivers->items[i];
        const char *paths[] = {as_pattern(driver->source), as_pattern(driver->library)};

        if (!text_equal_any_case(name, as_pattern(driver->name)))
            continue;
        if (!driver->stem && disables_the_same(drivers, name, name))
            return name;
        for (size_t k = 0; k < COUNT_OF(paths); k++) {
            if (disables_the_same(drivers, paths[k], name))
                return paths[k];
        }
    }
    return name;
}

static int refuse_name(const struct candidates *drivers, const char *name)
{
    struct strings names = {0};

    for (size_t i = 0; i < drivers->count; i++)
        strings_add(&names, drivers->items[i].name);
    if (!names.count)
        strings_add(&names, "none");
    return complain(EXIT_PROBLEMS, "no driver is called %s. There are: %s", name,
                    strings_join(&names, ", ", 50));
}

/* Returns where it is stored, or NULL once it has complained. */
static const char *store(enum os_scope scope, const char *name, bool is_disabled)
{
    struct cause cause;
    const char *place = disabled_store(scope, name, is_disabled, &cause);

    if (!place)
        complain(0, "cannot change the settings: %s", cause.text);
    return place;
}

/* Another loader reads no setting of ours, so only its registration keeps a driver from it. */
static void say_what_else_it_takes(const struct candidates *drivers, const char *name,
                                   const char *loader)
{
    complain(0, "%s is not clshim, so programs still load %s unless clshim run starts them", loader,
             name);
    for (size_t i = 0; i < drivers->count; i++) {
        const struct candidate *driver = &drivers->items[i];

        if (!by_name_matches(name, driver))
            continue;

        const char *command = remedy_unregister(driver->source, driver->library);
        if (command)
            complain(0, "To hide it from every program: %s", command);
        else
            complain(0, "To have every program follow the setting: %s", remedy_install(NULL));
    }
}

static int disable(const struct request *request, const struct candidates *drivers)
{
    const char *loader = default_loader_foreign();

    if (!count_matches(drivers, by_name_matches, request->name))
        return refuse_name(drivers, request->name);

    const char *place = store(request->scope, lasting_name(drivers, request->name), true);
    if (!place)
        return EXIT_PROBLEMS;
    if (loader) {
        say("%s is disabled in %s, but only under clshim run", request->name, place);
        say_what_else_it_takes(drivers, request->name, loader);
    } else {
        say("%s is disabled in %s", request->name, place);
    }
    if (count_chosen(request->name))
        return complain(EXIT_PROBLEMS,
                        "another setting still has it loaded; clshim doctor lists them");
    return 0;
}

static int enable(const struct request *request, const struct candidates *drivers)
{
    const char *lasting = lasting_name(drivers, request->name);
    const char *place = store(request->scope, request->name, false);

    if (place && lasting != request->name)
        place = store(request->scope, lasting, false);
    if (!place)
        return EXIT_PROBLEMS;
    say("%s is not disabled in %s", request->name, place);
    if (count_chosen(request->name) != count_matches(drivers, by_name_matches, request->name))
        return complain(EXIT_PROBLEMS,
                        "another setting still has it left out; clshim doctor lists them");
    return 0;
}

static int edit(char **args, int (*change)(const struct request *, const struct candidates *))
{
    static const struct option_spec specs[] = {{.name = "--system"}, {0}};
    struct options options = {.specs = specs, .rest = args};
    struct request request = {.scope = OS_USER};

    while (options_next(&options)) {
        if (options.spec)
            request.scope = OS_SYSTEM;
        else if (options.is_operand && **options.word && !request.name)
            request.name = as_pattern(*options.word);
        else
            return options_refuse(&options);
    }
    if (!request.name)
        return usage_error("a driver's name is needed");
    default_loader_adopt();

    struct candidates drivers = find_drivers(false);
    int status = change(&request, &drivers);
    candidates_free(&drivers);
    return status;
}

int command_disable(char **args)
{
    return edit(args, disable);
}

int command_enable(char **args)
{
    return edit(args, enable);
}
