/* Reads the settings of settings.def. No other module looks at the environment. */
#pragma once

#include <stdbool.h>

enum setting_id {
#define SETTING(id, variable, kind, choices, flags, help) SETTING_##id,
#include "settings.def"
#undef SETTING
    SETTING_COUNT
};

/* The number of an OUTPUT setting. */
enum {
    SETTING_OUTPUT_OFF,
    SETTING_OUTPUT_STDERR,
    SETTING_OUTPUT_FILE,
};

struct setting {
    char *text;          /* NULL when unset */
    long number;         /* a switch's 0 or 1, a choice's index; 0 by default */
    char *refused;       /* a value that was given but does not apply */
    const char *ignored; /* why, unless it was simply not understood */
};

struct settings {
    struct setting of[SETTING_COUNT];
};

/* Says nothing, since the settings decide where messages go. */
void settings_read(struct settings *settings);

/* Reports the values in force, and those that were refused. */
void settings_report(const struct settings *settings);

void settings_free(struct settings *settings);
