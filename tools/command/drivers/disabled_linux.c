/* Edits the list of disabled drivers in a settings file, and leaves every other line as it was. */
#include "disabled.h"

#include "common/disk.h"
#include "common/files.h"
#include "common/pool.h"
#include "os_file.h"
#include "settings.h"
#include "settings_line.h"
#include "textfile.h"

#include <stdlib.h>
#include <unistd.h>

/* The parser cuts up its own copy of the text, so a place in that gives the place in `original`. */
struct edit {
    struct textfile file;
    const char *original;
    const char *copied; /* how far into `original` the result has got */
    struct text result;
    bool was_there;
};

static const char *in_original(const struct edit *edit, const char *parsed)
{
    return edit->original + (parsed - edit->file.text);
}

/* Puts `text` in the place of the original's from `start` to `end`. */
static void replace(struct edit *edit, const char *start, const char *end, const char *text)
{
    text_add_bytes(&edit->result, edit->copied, (size_t)(start - edit->copied));
    text_add(&edit->result, text);
    edit->copied = end;
}

/* A line that is left with no name goes, but for its comment. */
static void take_out(struct edit *edit, char *text, const char *name)
{
    const char *start = in_original(edit, text), *end = start + strlen(text);
    struct settings_line line = settings_line_parse(text);

    if (line.kind != SETTINGS_LINE_ASSIGNS || !settings_is_name_of(line.name, SETTING_DISABLED))
        return;

    const char *rest = list_edited(line.value, name, false);
    if (strcmp(rest, list_edited(line.value, "", false)) == 0)
        return;

    const char *after = in_original(edit, line.value) + strlen(line.value);
    const char *comment = after + strcspn(after, "#;/\r\n");
    bool has_comment = comment < end;

    edit->was_there = true;
    if (!*rest && has_comment)
        replace(edit, start, comment, "");
    else if (!*rest)
        replace(edit, start, in_original(edit, edit->file.next), "");
    else if (!has_comment)
        replace(edit, in_original(edit, line.equals), end, format("= %s", rest));
    else if (*comment == '#')
        replace(edit, in_original(edit, line.equals), comment, format("= %s ", rest));
    else
        replace(edit, in_original(edit, line.equals), comment, format("= %s # ", rest));
}

/* Ends it as the text ends its lines. */
static const char *with_line(const char *text, const char *line)
{
    size_t length = strlen(text);
    const char *ending = "\n";

    if (strstr(text, "\r\n"))
        ending = "\r\n";
    if (length && !strchr("\r\n", text[length - 1]))
        text = must(text_join(text, ending, ""));
    return must(text_join(text, line, ending));
}

/* NULL if the text needs no change. */
static const char *edited(struct textfile file, const char *name, bool is_disabled)
{
    const char *text = must(text_copy(file.text));
    size_t length = strlen(text), room = 2 * length + 1; /* a comma may gain a blank */
    struct edit edit = {
        .file = file,
        .original = text,
        .copied = text,
        .result = {must(malloc(room + 1)), 0, room},
    };

    for (char *line; (line = textfile_next(&edit.file));)
        take_out(&edit, line, name);
    text_add(&edit.result, edit.copied);
    if (edit.was_there == is_disabled)
        return NULL;
    if (!is_disabled)
        return text_string(&edit.result);
    return with_line(text, format("disabled_drivers = %s", name));
}

/* As the library would: a file that it passes over is not worth editing. */
static bool read_settings(enum os_scope scope, const char *path, struct textfile *file,
                          struct cause *cause)
{
    if (os_file_kind(path) == OS_FILE_MISSING) {
        char *nothing = format("%s", "");

        *file = (struct textfile){.text = nothing, .next = nothing};
        return true;
    }

    bool is_open;
    if (scope == OS_SYSTEM)
        is_open = textfile_open(file, path, cause);
    else
        is_open = textfile_open_own(file, path, &(bool){false}, cause);
    if (!is_open)
        return false;
    keep(file->text);
    return true;
}

/* The folder is the lock, so it is made first. The lock lasts until the command ends. */
static bool edit_file(enum os_scope scope, const char *path, const char *name, bool is_disabled,
                      struct cause *cause)
{
    static bool is_locked;
    struct textfile file;

    if (is_disabled)
        os_file_make_folders(path, cause);
    if (!is_locked)
        disk_begin(folder_of(path));
    is_locked = true;
    if (!read_settings(scope, path, &file, cause))
        return false;

    const char *text = edited(file, name, is_disabled);
    if (text && strlen(text) > TEXTFILE_LIMIT)
        return cause_set(cause, "it would grow past %d KiB, and no setting in it would then apply",
                         TEXTFILE_LIMIT / 1024);
    return !text || os_file_replace(path, text, strlen(text), true, cause);
}

const char *disabled_store(enum os_scope scope, const char *name, bool is_disabled,
                           struct cause *cause)
{
    const char *path = keep(os_settings_file(scope));
    struct cause why;

    if (!path) {
        cause_set(cause, "neither HOME nor XDG_CONFIG_HOME is set");
        return NULL;
    }
    /* A link, as to a folder of dotfiles, stays a link. */
    path = real_path(path);
    if (edit_file(scope, path, name, is_disabled, &why))
        return path;
    if (scope == OS_SYSTEM && geteuid() != 0)
        cause_set(cause, "%s: %s. --system needs root", path, why.text);
    else
        cause_set(cause, "%s: %s", path, why.text);
    return NULL;
}
