#include "run.h"

#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/files.h"
#include "common/options.h"
#include "common/pool.h"
#include "common/system.h"
#include "launch.h"
#include "os_process.h"
#include "os_program.h"
#include "settings_value.h"

const struct option_spec run_options[] = {
    {"--trace", OPTION_MAY_HAVE_VALUE, SETTING_TRACE},
    {"--format", OPTION_NEEDS_VALUE, SETTING_TRACE_FORMAT},
    {"--filter", OPTION_NEEDS_VALUE, SETTING_TRACE_FILTER},
    {"--profile", OPTION_MAY_HAVE_VALUE, SETTING_PROFILE},
    {"--sync", OPTION_MAY_HAVE_VALUE, SETTING_SYNC},
    {"--drivers", OPTION_NEEDS_VALUE, SETTING_DRIVERS},
    {"--devices", OPTION_NEEDS_VALUE, SETTING_DEVICES},
    {"--isolate", OPTION_NEEDS_VALUE, SETTING_ISOLATE},
    {"--fallback", OPTION_MAY_HAVE_VALUE, SETTING_FALLBACK},
    {"--probe", OPTION_MAY_HAVE_VALUE, SETTING_PROBE},
    {0},
};

static const char *value_of(const struct option_spec *option, const char *value)
{
    return !value && option->kind == OPTION_MAY_HAVE_VALUE ? "1" : value;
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

int command_run(char **args)
{
    const char *loader = own_loader();
    struct options options = {.specs = run_options, .rest = args};
    bool shapes_trace = false;

    while (options_next(&options) && !options.is_operand) {
        if (!options.spec)
            return usage_error(format("run has no option %s", *options.word));

        const char *complaint = run_complaint(options.spec, options.value);
        if (complaint)
            return usage_error(complaint);
        set(options.spec, options.value);
        shapes_trace |=
            options.spec->id == SETTING_TRACE_FORMAT || options.spec->id == SETTING_TRACE_FILTER;
    }
    if (!options.is_operand)
        return usage_error("run needs a program");
    if (shapes_trace && !keep(os_variable("CLSHIM_TRACE")))
        os_program_set("CLSHIM_TRACE", "1");
    if (!loader)
        return complain(EXIT_PROBLEMS,
                        "the %s that belongs with this command is missing. Reinstall clshim",
                        system_loader_name);
    return launch_program(options.word, loader);
}
