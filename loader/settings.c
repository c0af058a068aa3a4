#include "settings.h"

#include "platform.h"
#include "report.h"

#include <stdlib.h>

enum kind {
    KIND_TEXT,
    KIND_SWITCH,
    KIND_CHOICE,
    KIND_LEVEL, /* a choice that also takes a switch */
    KIND_NUMBER,
    KIND_OUTPUT,
};

enum {
    PEER = 1,
    TRUSTED = 2,
};

static const struct definition {
    const char *variable;
    const char *choices;
    enum kind kind;
    unsigned flags;
} definitions[] = {
#define SETTING(id, variable, kind, choices, flags, help) {variable, choices, KIND_##kind, flags},
#include "settings.def"
#undef SETTING
};

/* The index of `word` among choices such as "off|on", or -1. */
static long choice_index(const char *choices, const char *word)
{
    size_t length = strlen(word);

    for (long index = 0;; index++) {
        size_t size = strcspn(choices, "|"), same = 0;

        while (same < size && same < length && text_lower(word[same]) == choices[same])
            same++;
        if (same == size && same == length)
            return index;
        if (!choices[size])
            return -1;
        choices += size + 1;
    }
}

/* The Khronos loader also takes "T". */
static long switch_value(const char *text, unsigned flags)
{
    long index = choice_index(
        flags & PEER ? "0|1|false|true|no|yes|off|on|f|t" : "0|1|false|true|no|yes|off|on", text);

    return index < 0 ? index : index % 2;
}

static bool parse(const struct definition *definition, const char *text, long *number)
{
    long as_switch = switch_value(text, definition->flags);
    char *end;

    switch (definition->kind) {
    case KIND_TEXT:
        return true;
    case KIND_SWITCH:
        *number = as_switch;
        break;
    case KIND_CHOICE:
        *number = choice_index(definition->choices, text);
        break;
    case KIND_LEVEL:
        *number = as_switch < 0 ? choice_index(definition->choices, text) : as_switch * REPORT_INFO;
        break;
    case KIND_NUMBER:
        *number = strtol(text, &end, 10);
        return end != text && !end[strspn(end, " \t")];
    case KIND_OUTPUT:
        *number = text_equal_any_case(text, "stderr") ? SETTING_OUTPUT_STDERR : as_switch;
        if (*number < 0)
            *number = SETTING_OUTPUT_FILE;
        break;
    }
    return *number >= 0;
}

/* Why a process with this privilege must not use the value, or NULL if it may. */
static const char *objection(const struct definition *definition, long number,
                             enum platform_privilege privilege)
{
    bool is_harmless = !(definition->flags & TRUSTED) ||
                       (definition->kind == KIND_OUTPUT && number != SETTING_OUTPUT_FILE);

    if (privilege == PLATFORM_SET_ID)
        return "the program has raised privileges";
    if (privilege == PLATFORM_ELEVATED && !is_harmless)
        return "the program is elevated, and HKLM\\Software\\clshim has no trust_environment=1";
    return NULL;
}

static struct setting read_variable(const struct definition *definition,
                                    enum platform_privilege privilege)
{
    char *text = platform_variable(definition->variable);
    long number = 0;

    if (!text)
        return (struct setting){0};

    bool is_understood = parse(definition, text, &number);
    const char *ignored = objection(definition, number, privilege);
    if (ignored || !is_understood)
        return (struct setting){.refused = text, .ignored = ignored};
    return (struct setting){.text = text, .number = number};
}

/* Our own settings win over the other loaders' names for the same things. */
static void apply_peer_equivalents(struct settings *settings)
{
    long mask = settings->of[SETTING_DEBUG].number;
    struct setting *log = &settings->of[SETTING_LOG], *trace = &settings->of[SETTING_TRACE];

    if (!trace->text && mask & 4)
        trace->number = SETTING_OUTPUT_STDERR;
    if (log->text)
        return;
    if (mask & 8)
        log->number = REPORT_DEBUG;
    else if (mask & 2 || settings->of[SETTING_ENABLE_TRACE].number)
        log->number = REPORT_INFO;
    else if (mask & 1)
        log->number = REPORT_WARN;
}

void settings_read(struct settings *settings)
{
    for (size_t id = 0; id < SETTING_COUNT; id++)
        settings->of[id] = read_variable(&definitions[id], platform_privilege());
    apply_peer_equivalents(settings);
}

static void report_invalid(const struct definition *definition, const char *value)
{
    char assignment[256], advice[256];
    struct text what = TEXT_IN(assignment), choices = TEXT_IN(advice);
    const char *list =
        definition->kind == KIND_SWITCH ? "1/0|true/false|yes/no|on/off" : definition->choices;

    text_add_format(&what, "%s=%s", definition->variable, value);
    for (; *list; list++) {
        if (*list == '|')
            text_add(&choices, strchr(list + 1, '|') ? ", " : " or ");
        else
            text_add_char(&choices, *list);
    }
    report(definition->flags & PEER ? REPORT_PEER_INVALID : REPORT_SETTING_INVALID, NULL,
           text_string(&what), text_string(&choices));
}

void settings_report(const struct settings *settings)
{
    for (size_t id = 0; id < SETTING_COUNT; id++) {
        const struct setting *setting = &settings->of[id];

        if (setting->ignored)
            report(REPORT_SETTING_IGNORED, NULL, definitions[id].variable, setting->ignored);
        else if (setting->refused)
            report_invalid(&definitions[id], setting->refused);
        if (setting->text)
            report(REPORT_SETTING, NULL, definitions[id].variable, setting->text);
    }
}

void settings_free(struct settings *settings)
{
    for (size_t id = 0; id < SETTING_COUNT; id++) {
        free(settings->of[id].text);
        free(settings->of[id].refused);
    }
}
