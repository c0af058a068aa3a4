/* What each setting's value may be, and what it comes to. */
#pragma once

#include "text.h"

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
    SETTING_OUTPUT_PIPE, /* "pipe:NUMBER:IDENTITY:OWNER", which the doctor sets */
};

enum settings_kind {
    KIND_TEXT,
    KIND_SWITCH,
    KIND_CHOICE,
    KIND_LEVEL, /* a choice that also takes a switch */
    KIND_NUMBER,
    KIND_SECONDS,
    KIND_SIZE,
    KIND_OUTPUT,
};

enum {
    PEER = 1,
    TRUSTED = 2,
    SPAWNS = 4,
    MERGED = 8,
};

struct settings_definition {
    char variable[48]; /* not pointers, which would have to be relocated in every process */
    char choices[64];
    enum settings_kind kind;
    unsigned flags;
};

extern const struct settings_definition settings_definitions[SETTING_COUNT];

/* Whether the setting takes this text. If so, `*number` gets what it comes to. */
bool settings_value_parse(const struct settings_definition *definition, const char *text,
                          long *number);

/* "off, warn, info or debug" */
void settings_value_choices(const struct settings_definition *definition, struct text *text);
