#include "request.h"

#include "command/run/run.h"
#include "common/console.h"
#include "common/options.h"
#include "launches/format/choice.h"
#include "os_file.h"

#include <stdlib.h>

enum {
    MOST_OPTIONS = 48,
    USUAL_LIMIT_S = 60,
    LONGEST_LIMIT_S = 86400,

    RUNS_PROGRAMS = REQUEST_CAPTURE | REQUEST_COMPARE | REQUEST_CHECK,
    RUNS_WORKERS = REQUEST_REPLAY | REQUEST_COMPARE | REQUEST_CHECK,
    COMPARES = REQUEST_REPLAY | REQUEST_COMPARE,
    EVERY_COMMAND = RUNS_PROGRAMS | RUNS_WORKERS,
};

/* Each of these returns NULL, or what the option takes if the value is not that. */

static const char *take_launches(struct request *request, const char *value)
{
    request->launches = value;
    if (!choice_is_launches(value))
        return "sample, or numbers from 1 such as 3, 10-20 or 100-";
    return NULL;
}

static const char *take_size_limit(struct request *request, const char *value)
{
    request->limit = value;
    if (!choice_size(value))
        return "a size such as 500M or 8G";
    return NULL;
}

static const char *take_ulps(struct request *request, const char *value)
{
    if (strlen(value) >= 19 || value[strspn(value, "0123456789")])
        return "a whole number";
    request->tolerance.ulps = strtoull(value, NULL, 10);
    request->tolerance.is_users = true;
    return NULL;
}

static const char *take_relative(struct request *request, const char *value)
{
    char *end;
    double number = strtod(value, &end);

    if (*end || !(number >= 0 && number < 1e30))
        return "a number such as 1e-5";
    request->tolerance.relative = number;
    request->tolerance.is_users = true;
    return NULL;
}

static const char *take_timeout(struct request *request, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);

    if (*end || !(seconds >= 0.001 && seconds <= LONGEST_LIMIT_S))
        return "a number of seconds, up to 86400";
    request->place.limit_ms = (unsigned)(seconds * 1000);
    return NULL;
}

static const char *take_ignore(struct request *request, const char *value)
{
    strings_add(&request->ignored, value);
    return NULL;
}

#define AT(member) offsetof(struct request, member)

/* An option without a function sets the flag or the text at its place in the request. These come
 * before run's options of the same names. */
static const struct own_option {
    const char *name;
    enum option_kind kind;
    unsigned commands;
    size_t place;
    const char *(*take)(struct request *request, const char *value);
} own_options[] = {
    {"--kernel", OPTION_NEEDS_VALUE, EVERY_COMMAND, AT(kernel), NULL},
    {"--launches", OPTION_NEEDS_VALUE, EVERY_COMMAND, 0, take_launches},
    {"--size-limit", OPTION_NEEDS_VALUE, RUNS_PROGRAMS, 0, take_size_limit},
    {"--output", OPTION_NEEDS_VALUE, EVERY_COMMAND, AT(output), NULL},
    {"--drivers", OPTION_NEEDS_VALUE, RUNS_WORKERS, AT(place.drivers), NULL},
    {"--devices", OPTION_NEEDS_VALUE, RUNS_WORKERS, AT(place.devices), NULL},
    {"--timeout", OPTION_NEEDS_VALUE, RUNS_WORKERS, 0, take_timeout},
    {"--json", OPTION_FLAG, RUNS_WORKERS, AT(as_json), NULL},
    {"--ulps", OPTION_NEEDS_VALUE, COMPARES, 0, take_ulps},
    {"--relative", OPTION_NEEDS_VALUE, COMPARES, 0, take_relative},
    {"--whole", OPTION_FLAG, REQUEST_COMPARE, AT(is_whole), NULL},
    {"--profile", OPTION_FLAG, REQUEST_REPLAY, AT(is_profiled), NULL},
    {"--export", OPTION_NEEDS_VALUE, REQUEST_REPLAY, AT(export_to), NULL},
    {"--ignore", OPTION_NEEDS_VALUE, REQUEST_CHECK, 0, take_ignore},
};

/* The ids of run's options are not negative. */
static void list_options(enum request_kind kind, struct option_spec *specs)
{
    for (int i = 0; i < (int)COUNT_OF(own_options); i++) {
        if (own_options[i].commands & kind)
            *specs++ = (struct option_spec){own_options[i].name, own_options[i].kind, -1 - i};
    }
    for (const struct option_spec *spec = run_options; spec->name && kind & RUNS_PROGRAMS; spec++)
        *specs++ = *spec;
}

static const char *take_own(struct request *request, const struct own_option *option,
                            const char *value)
{
    void *place = (char *)request + option->place;

    if (option->kind == OPTION_FLAG)
        *(bool *)place = true;
    else if (!value || !*value)
        return "a value";
    else if (option->take)
        return option->take(request, value);
    else
        *(const char **)place = value;
    return NULL;
}

/* Returns NULL, or a complaint. */
static const char *take_option(struct request *request, const struct option_spec *spec,
                               const char *value)
{
    if (spec->id >= 0) {
        const char *word = spec->name;

        if (value)
            word = format("%s=%s", spec->name, value);
        strings_add(&request->run_words, word);
        return run_complaint(spec, value);
    }

    const char *wanted = take_own(request, &own_options[-1 - spec->id], value);
    if (wanted)
        return format("%s takes %s", spec->name, wanted);
    return NULL;
}

static size_t folders_for(enum request_kind kind)
{
    if (kind == REQUEST_CAPTURE)
        return 0;
    if (kind == REQUEST_COMPARE)
        return 2;
    return 1;
}

/* A folder cannot be run, and so is taken for a capture. */
static bool starts_program(const struct request *request, enum request_kind kind,
                           const struct options *options)
{
    if (kind == REQUEST_REPLAY || request->folders.count)
        return false;
    if (kind == REQUEST_CAPTURE || options->are_over)
        return true;
    return os_file_kind(*options->word) != OS_FILE_FOLDER;
}

static int check_operands(const struct request *request, enum request_kind kind)
{
    if (request->operands)
        return 0;
    if (!request->folders.count && kind == REQUEST_REPLAY)
        return usage_error("replay needs a capture's folder");
    if (!request->folders.count)
        return usage_error("a program is needed");
    if (request->folders.count < folders_for(kind))
        return usage_error("compare needs a program, or the folders of two captures");
    if (request->run_words.count)
        return usage_error(format("%s needs a program to run", request->run_words.items[0]));
    return 0;
}

/* compare names two drivers, and gives each to the program in its turn. */
static void pass_on_place(struct request *request, enum request_kind kind)
{
    if (request->place.drivers && kind != REQUEST_COMPARE)
        strings_add(&request->run_words, format("--drivers=%s", request->place.drivers));
    if (request->place.devices)
        strings_add(&request->run_words, format("--devices=%s", request->place.devices));
}

int request_read(struct request *request, enum request_kind kind, char **args)
{
    struct option_spec specs[MOST_OPTIONS] = {{0}};
    struct options options = {.specs = specs, .rest = args};

    *request = (struct request){.place.limit_ms = USUAL_LIMIT_S * 1000,
                                .tolerance.ulps = TOLERANCE_USUAL_ULPS};
    list_options(kind, specs);
    while (!request->operands && options_next(&options)) {
        const char *complaint = NULL;

        if (options.spec)
            complaint = take_option(request, options.spec, options.value);
        else if (options.is_operand && starts_program(request, kind, &options))
            request->operands = options.word;
        else if (options.is_operand && request->folders.count < folders_for(kind))
            strings_add(&request->folders, *options.word);
        else
            return options_refuse(&options);
        if (complaint)
            return usage_error(complaint);
    }

    int status = check_operands(request, kind);
    pass_on_place(request, kind);
    return status;
}
