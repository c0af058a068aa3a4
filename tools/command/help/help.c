#include "help.h"

#include "common/console.h"
#include "common/string_list.h"
#include "text.h"

#include <stdio.h>

struct page {
    const char *command, *summary;
    const char *const *lines;
};

static const struct page pages[] = {
#define PAGE(command, summary, ...) {command, summary, (const char *const[]){__VA_ARGS__, NULL}},
#include "help_pages.def"
#undef PAGE
};

static const struct {
    const char *variable, *choices, *help;
} settings[] = {
#define SETTING(id, variable, kind, choices, flags, help) {variable, choices, help},
#include "settings.def"
#undef SETTING
};

int help_overview(void)
{
    puts("usage: clshim COMMAND [OPTION...]\n");
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        printf("  %-10s %s\n", pages[i].command, pages[i].summary);
    puts("\nclshim COMMAND --help explains a command, and clshim --version gives the version.");
    puts("The status is 0 if all is well, 1 for problems and 2 for wrong usage.\n");
    puts("Settings, in the environment or in a settings file:");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (text_starts_with(settings[i].variable, "CLSHIM_"))
            printf("  %s (%s)\n      %s\n", settings[i].variable, settings[i].choices,
                   settings[i].help);
    }
    return 0;
}

int help_for(const char *command)
{
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        if (strcmp(pages[i].command, command) != 0)
            continue;
        for (const char *const *line = pages[i].lines; *line; line++)
            puts(*line);
        return 0;
    }
    return usage_error(format("there is no command %s", command));
}
