#include "request.h"

#include "command/run/run.h"
#include "common/console.h"
#include "common/options.h"
#include "launches/format/choice.h"

#include <stdlib.h>

enum {
    OWN_KERNEL = -100,
    OWN_LAUNCHES,
    OWN_LIMIT,
    OWN_OUTPUT,
    OWN_JSON,
    OWN_ULPS,
    OWN_RELATIVE,
    OWN_TIMEOUT,
    OWN_DRIVERS,
    OWN_DEVICES,
};

enum {
    MOST_OPTIONS = 32,
    USUAL_LIMIT_S = 60,
    LONGEST_LIMIT_S = 86400,
};

static const struct option_spec capturing[] = {
    {"--kernel", OPTION_NEEDS_VALUE, OWN_KERNEL},
    {"--launches", OPTION_NEEDS_VALUE, OWN_LAUNCHES},
    {"--size-limit", OPTION_NEEDS_VALUE, OWN_LIMIT},
    {"--output", OPTION_NEEDS_VALUE, OWN_OUTPUT},
    {0},
};

static const struct option_spec replaying[] = {
    {"--json", OPTION_FLAG, OWN_JSON},
    {"--ulps", OPTION_NEEDS_VALUE, OWN_ULPS},
    {"--relative", OPTION_NEEDS_VALUE, OWN_RELATIVE},
    {"--timeout", OPTION_NEEDS_VALUE, OWN_TIMEOUT},
    {"--drivers", OPTION_NEEDS_VALUE, OWN_DRIVERS},
    {"--devices", OPTION_NEEDS_VALUE, OWN_DEVICES},
    {0},
};

static void add_specs(struct option_spec *all, const struct option_spec *more)
{
    while (all->name)
        all++;
    while (more->name)
        *all++ = *more++;
}

static bool is_whole_number(const char *value)
{
    return strlen(value) < 19 && !value[strspn(value, "0123456789")];
}

/* Returns what the option takes, if the value is not that. */
static const char *take_own(struct request *request, int id, const char *value)
{
    struct replay *replay = &request->replay;
    const char **places[] = {
        &request->kernel,
        &request->launches,
        &request->limit,
        &request->output,
        NULL,
        &replay->ulps,
        &replay->relative,
        NULL,
        &replay->drivers,
        &replay->devices,
    };
    char *end;

    request->as_json |= id == OWN_JSON;
    if (id == OWN_JSON)
        return NULL;
    if (!value || !*value)
        return "a value";
    if (places[id - OWN_KERNEL])
        *places[id - OWN_KERNEL] = value;

    double number = strtod(value, &end);
    if (id == OWN_LAUNCHES && !choice_is_ranges(value))
        return "numbers from 1, such as 3, 10-20 or 100-";
    if (id == OWN_LIMIT && !choice_size(value))
        return "a size such as 500M or 8G";
    if (id == OWN_ULPS && !is_whole_number(value))
        return "a whole number";
    if (id == OWN_RELATIVE && (*end || !(number >= 0 && number < 1e30)))
        return "a number such as 1e-5";
    if (id == OWN_TIMEOUT && (*end || !(number >= 0.001 && number <= LONGEST_LIMIT_S)))
        return "a number of seconds, up to 86400";
    if (id == OWN_TIMEOUT)
        replay->limit_ms = (unsigned)(number * 1000);
    return NULL;
}

static const char *take_option(struct request *request, const struct options *options)
{
    const struct option_spec *spec = options->spec;

    if (spec->id < 0) {
        const char *takes = take_own(request, spec->id, options->value);

        return takes ? format("%s takes %s", spec->name, takes) : NULL;
    }
    strings_add(&request->run_words,
                options->value ? format("%s=%s", spec->name, options->value) : spec->name);
    return run_complaint(spec, options->value);
}

int request_read(struct request *request, enum request_kind kind, char **args)
{
    struct option_spec specs[MOST_OPTIONS] = {{0}};
    struct options options = {.specs = specs, .rest = args};

    *request = (struct request){
        .replay = {.ulps = "16", .relative = "0", .limit_ms = USUAL_LIMIT_S * 1000}};
    if (kind & REQUEST_REPLAY)
        add_specs(specs, replaying);
    if (kind & REQUEST_CAPTURE) {
        add_specs(specs, capturing);
        add_specs(specs, run_options);
    }
    while (!(request->operands && kind & REQUEST_CAPTURE) && options_next(&options)) {
        const char *complaint = options.spec ? take_option(request, &options) : NULL;

        if (complaint)
            return usage_error(complaint);
        if (!options.spec && (!options.is_operand || request->operands))
            return options_refuse(&options);
        if (!options.spec)
            request->operands = options.word;
    }
    if (!request->operands)
        return usage_error(kind & REQUEST_CAPTURE ? "a program is needed"
                                                  : "replay needs a capture's folder");
    return 0;
}
