#include "profile_folder.h"

#include "common/files.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "common/system.h"
#include "os_process.h"
#include "os_program.h"
#include "settings_value.h"
#include "text.h"
#include "totals/ledger.h"
#include "totals/sheets.h"

bool profile_folder_is_needed(void)
{
    const struct settings_definition *profile = &settings_definitions[SETTING_PROFILE];
    const char *value = keep(os_variable(profile->variable));
    long is_on = 0;

    if (!value || !settings_value_parse(profile, value, &is_on) || !is_on)
        return false;
    return !keep(os_variable(settings_definitions[SETTING_PROFILE_FOLDER].variable));
}

const char *profile_folder_make(void)
{
    os_program_set(settings_definitions[SETTING_PROFILE_FOLDER].variable, scratch_folder());
    return scratch_folder();
}

static void write_line(void *context, const char *line)
{
    char shown[8192];
    struct text text = TEXT_IN(shown);

    (void)context;
    text_add_escaped(&text, line);
    (void)fprintf(stderr, "%s\n", text_string(&text));
}

static const char *name_in(const char *field, size_t room)
{
    return must((void *)words_keep(field, strnlen(field, room)));
}

static void add_rows(struct totals *totals, const struct ledger_page *page)
{
    for (size_t i = 0; i < LEDGER_PAGE_ROWS; i++) {
        const struct ledger_row *kept = &page->rows[i];
        struct totals_row row = {.kind = TOTALS_BUILD, .sums = kept->sums};

        if (!kept->sums.count || kept->sums.sizes.dimensions > 3)
            continue;
        row.driver = name_in(kept->driver, sizeof kept->driver);
        row.name = name_in(kept->name, sizeof kept->name);
        if (kept->kind == TOTALS_COMMAND) {
            row.kind = TOTALS_COMMAND;
            row.device = name_in(kept->device, sizeof kept->device);
        }
        totals_add(totals, &row);
    }
}

static void print_file(FILE *file)
{
    static const struct sheet sheet = {write_line, NULL};
    static struct ledger_page page;
    struct totals totals = {0};

    if (fread(&page, sizeof page, 1, file) != 1 || page.format != LEDGER_FORMAT || page.is_printed)
        return;

    uint64_t pid = page.pid, missed = page.missed;
    do
        add_rows(&totals, &page);
    while (fread(&page, sizeof page, 1, file) == 1);
    sheets_process(&sheet, pid, &totals, missed);
}

void profile_folder_print(const char *folder)
{
    struct strings names = names_in(folder);

    for (size_t i = 0; i < names.count; i++) {
        FILE *file = system_open(format("%s/%s", folder, names.items[i]), "rb");

        if (!file)
            continue;
        print_file(file);
        (void)fclose(file);
    }
}
