#include "run.h"

#include "command/drivers/default_loader.h"
#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/files.h"
#include "common/options.h"
#include "common/pool.h"
#include "common/system.h"
#include "launch.h"
#include "os_process.h"
#include "os_program.h"
#include "plan.h"
#include "profiled_run.h"
#include "selection.h"

const struct option_spec run_options[] = {
    {"--trace", OPTION_MAY_HAVE_VALUE, SETTING_TRACE},
    {"--format", OPTION_NEEDS_VALUE, SETTING_TRACE_FORMAT},
    {"--filter", OPTION_NEEDS_VALUE, SETTING_TRACE_FILTER},
    {"--profile", OPTION_MAY_HAVE_VALUE, SETTING_PROFILE},
    {"--sync", OPTION_MAY_HAVE_VALUE, SETTING_SYNC},
    {"--sync-except", OPTION_NEEDS_VALUE, SETTING_SYNC_EXCEPT},
    {"--drivers", OPTION_NEEDS_VALUE, SETTING_DRIVERS},
    {"--devices", OPTION_NEEDS_VALUE, SETTING_DEVICES},
    {"--isolate", OPTION_NEEDS_VALUE, SETTING_ISOLATE},
    {"--fallback", OPTION_MAY_HAVE_VALUE, SETTING_FALLBACK},
    {"--probe", OPTION_MAY_HAVE_VALUE, SETTING_PROBE},
    {0},
};

static const char *value_of(const struct option_spec *option, const char *value)
{
    if (!value && option->kind == OPTION_MAY_HAVE_VALUE)
        return "1";
    return value;
}

const char *run_complaint(const struct option_spec *option, const char *value)
{
    const struct settings_definition *definition = &settings_definitions[option->id];
    char buffer[256];
    struct text choices = TEXT_IN(buffer);

    value = value_of(option, value);
    if (value && *value && settings_value_parse(definition, value, &(long){0}))
        return NULL;
    settings_value_choices(definition, &choices);
    return format("%s takes %s", option->name, text_string(&choices));
}

static void set(const struct option_spec *option, const char *value)
{
    const struct settings_definition *definition = &settings_definitions[option->id];
    long number = 0;

    value = value_of(option, value);
    settings_value_parse(definition, value, &number);
    /* The program may change folder before its first call. */
    if (definition->kind == KIND_OUTPUT && number == SETTING_OUTPUT_FILE &&
        !strchr("/\\%", value[0]) && value[1] != ':')
        value = format("%s/%s", real_path("."), value);
    os_program_set(definition->variable, value);
}

/* For an option that means nothing without this switch. */
static void imply(const char *variable)
{
    if (!keep(os_variable(variable)))
        os_program_set(variable, "1");
}

static bool list_has_drivers(void)
{
    struct candidates drivers = {0};
    struct settings settings;

    default_loader_adopt();
    settings_read(&settings);
    plan_find_drivers(&settings, &drivers);
    plan_select_drivers(&settings, &drivers);

    bool has_any = drivers.count > 0;
    candidates_free(&drivers);
    settings_free(&settings);
    return has_any;
}

/* A program has the drivers of its own loader, which need not be those of clshim list. So where the
 * user has taken a number from that list, or a name from an environment's, it gets the list's. */
static void agree_with_list(void)
{
    struct settings settings;

    settings_read(&settings);

    const char *devices = settings.of[SETTING_DEVICES].text;
    bool chooses = devices || settings.of[SETTING_DRIVERS].text;
    bool needs_list =
        selection_has_number(devices) || (chooses && default_loader_environment()->loader);

    settings_free(&settings);
    if (needs_list && list_has_drivers())
        default_loader_pass_on();
}

int command_run(char **args)
{
    const char *loader = own_loader();
    struct options options = {.specs = run_options, .rest = args};
    bool is_given[SETTING_COUNT] = {0};

    while (options_next(&options) && !options.is_operand) {
        if (!options.spec)
            return usage_error(format("run has no option %s", *options.word));

        const char *complaint = run_complaint(options.spec, options.value);
        if (complaint)
            return usage_error(complaint);
        set(options.spec, options.value);
        is_given[options.spec->id] = true;
    }
    if (!options.is_operand)
        return usage_error("run needs a program");
    if (is_given[SETTING_TRACE_FORMAT] || is_given[SETTING_TRACE_FILTER])
        imply("CLSHIM_TRACE");
    if (is_given[SETTING_SYNC_EXCEPT])
        imply("CLSHIM_SYNC");
    profiled_run_begin(args);
    if (!loader)
        return complain(EXIT_PROBLEMS,
                        "the %s that belongs with this command is missing. Reinstall clshim",
                        system_loader_name);
    agree_with_list();
    return launch_program(options.word, loader);
}
