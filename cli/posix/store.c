/* Edits the list of disabled drivers in a settings file, and leaves every other line as it was. */
#include "cause.h"
#include "install/disk.h"
#include "settings.h"
#include "system.h"
#include "textfile.h"

/* The line without `name`, or NULL if nothing is left of it. `*was_there` says whether it changed.
 */
static const char *without(const char *line, const char *name, bool *was_there)
{
    const char *equals = strchr(line, '=');
    char *key = equals ? textfile_trim(format("%.*s", (int)(equals - line), line)) : NULL;

    if (key && (text_matches("export *", key) || text_matches("set *", key)))
        key = textfile_trim(strchr(key, ' '));
    if (!key || !settings_is_name_of(key, SETTING_DISABLED))
        return line;

    const char *comment = strstr(equals, " #"),
               *list = textfile_unquote(textfile_trim(format("%s", equals + 1)));
    if (!list)
        list = textfile_cut_comment(format("%s", equals + 1));

    const char *rest = list_edited(list, name, false);
    if (strcmp(rest, list_edited(list, "", false)) == 0)
        return line;
    *was_there = true;
    if (!*rest)
        return comment ? comment + 1 : NULL;
    return format("%.*s= %s%s", (int)(equals - line), line, rest, comment ? comment : "");
}

/* NULL if the text needs no change. */
static const char *edited(const char *text, const char *name, bool is_disabled)
{
    const char *ending = strstr(text, "\r\n") ? "\r\n" : "\n", *result = "";
    bool was_there = false;

    for (const char *at = text; *at;) {
        size_t length = strcspn(at, "\r\n"),
               breaks = text_starts_with(at + length, "\r\n") ? 2 : at[length] != '\0';
        const char *line = without(format("%.*s", (int)length, at), name, &was_there);

        if (line)
            result = must(text_join(result, line, format("%.*s", (int)breaks, at + length)));
        at += length + breaks;
    }
    if (was_there == is_disabled)
        return NULL;
    if (!is_disabled)
        return result;
    return must(text_join(text, *text && !strchr("\r\n", text[strlen(text) - 1]) ? ending : "",
                          format("disabled_drivers = %s%s", name, ending)));
}

const char *system_store_disabled(enum platform_scope scope, const char *name, bool is_disabled,
                                  struct platform_cause *cause)
{
    const char *path = keep(platform_settings_file(scope));
    struct textfile file = {0};
    struct platform_cause why = {"neither HOME nor XDG_CONFIG_HOME is set"};

    if (!path) {
        *cause = why;
        return NULL;
    }
    /* A link, as to a folder of dotfiles, stays a link. The lock lasts until the command ends. */
    path = real_path(path);
    disk_begin(folder_of(path));
    if (platform_file_kind(path) == PLATFORM_FILE_MISSING || textfile_open(&file, path, &why)) {
        const char *text = edited(file.text ? keep(file.text) : "", name, is_disabled);

        if (!text || platform_file_replace(path, text, strlen(text), true, &why))
            return path;
    }
    cause_set(cause, "%s: %s%s", path, why.text,
              scope == PLATFORM_SYSTEM ? ". --system needs root" : "");
    return NULL;
}
