#include "settings_value.h"

#include "report.h"

#include <stdlib.h>

enum {
    LONGEST_MS = 86400 * 1000,
    SMALLEST_KIB = 64,
    LARGEST_KIB = 1 << 30,
};

const struct settings_definition settings_definitions[SETTING_COUNT] = {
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

/* Not strtod, whose decimal point is the host's locale's. */
static long milliseconds_in(const char *text)
{
    long value = 0, unit = 1000;

    for (; *text >= '0' && *text <= '9' && value <= LONGEST_MS; text++)
        value = value * 10 + (*text - '0') * unit;
    if (*text == '.' || *text == ',') {
        for (text++; *text >= '0' && *text <= '9'; text++)
            value += (*text - '0') * (unit /= 10);
    }
    text += strspn(text, " ");
    return value > 0 && value <= LONGEST_MS && (!*text || text_equal_any_case(text, "s")) ? value
                                                                                          : -1;
}

/* A number of bytes, or of K, M or G, which may be written KB or KiB too. */
static long kibibytes_in(const char *text)
{
    static const char units[] = "kmg";
    uint64_t bytes = 0;

    for (; *text >= '0' && *text <= '9' && bytes / 1024 <= LARGEST_KIB; text++)
        bytes = bytes * 10 + (uint64_t)(*text - '0');
    text += strspn(text, " ");

    const char *unit = *text ? strchr(units, text_lower(*text)) : NULL;
    if (unit) {
        bytes = bytes <= LARGEST_KIB ? bytes << 10 * (unit - units + 1) : 0;
        text += text_equal_any_case(text + 1, "ib") ? 2 : 1;
    }
    if (*text && !text_equal_any_case(text, "b"))
        return -1;
    return bytes / 1024 >= SMALLEST_KIB && bytes / 1024 <= LARGEST_KIB ? (long)(bytes / 1024) : -1;
}

static long output_named(const char *text, long as_switch)
{
    if (text_equal_any_case(text, "stderr"))
        return SETTING_OUTPUT_STDERR;
    if (text_matches("pipe:*:*:*", text))
        return SETTING_OUTPUT_PIPE;
    if (as_switch < 0)
        return SETTING_OUTPUT_FILE;
    return as_switch;
}

bool settings_value_parse(const struct settings_definition *definition, const char *text,
                          long *number)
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
    case KIND_SECONDS:
        *number = milliseconds_in(text);
        break;
    case KIND_SIZE:
        *number = kibibytes_in(text);
        break;
    case KIND_OUTPUT:
        *number = output_named(text, as_switch);
        break;
    }
    return *number >= 0;
}

void settings_value_choices(const struct settings_definition *definition, struct text *text)
{
    const char *list =
        definition->kind == KIND_SWITCH ? "1/0|true/false|yes/no|on/off" : definition->choices;

    for (; *list; list++) {
        if (*list == '|')
            text_add(text, strchr(list + 1, '|') ? ", " : " or ");
        else
            text_add_char(text, *list);
    }
}
