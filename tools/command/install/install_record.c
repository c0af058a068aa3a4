#include "install_record.h"

#include "common/pool.h"
#include "common/string_list.h"
#include "os_file.h"
#include "text.h"
#include "textfile.h"

#include <stdlib.h>

#define TITLE "clshim install record "
#define FORMAT "1"

enum {
    HASH_DIGITS = 16
};

static const char *const kinds[] = {
    [RECORD_FOLDER] = "folder ",
    [RECORD_FILE] = "file ",
    [RECORD_SWITCH] = "switch ",
    [RECORD_DISPLACED] = "displaced ",
};

void record_append(struct install_record *record, enum record_kind kind, uint64_t hash,
                   const char *path)
{
    struct record_entry *entry = must(calloc(1, sizeof *entry));

    *entry = (struct record_entry){.kind = kind, .hash = hash, .path = path};
    if (record->last)
        record->last->next = entry;
    else
        record->first = entry;
    record->last = entry;
}

/* Root may act on a record that a program's folder supplied. */
static bool stays_inside(const char *path)
{
    struct strings parts = strings_split(path, "/\\");

    return !strchr(path, ':') && !strings_have(&parts, "") && !strings_have(&parts, ".") &&
           !strings_have(&parts, "..");
}

static bool read_entry(struct install_record *record, const char *line)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (!text_starts_with(line, kinds[kind]))
            continue;

        const char *hash = line + strlen(kinds[kind]);
        if (strspn(hash, "0123456789abcdef") != HASH_DIGITS || hash[HASH_DIGITS] != ' ' ||
            !stays_inside(hash + HASH_DIGITS + 1))
            return false;
        record_append(record, (enum record_kind)kind, strtoull(hash, NULL, 16),
                      hash + HASH_DIGITS + 1);
        return true;
    }
    return false;
}

const char *record_read(struct install_record *record, const char *path)
{
    struct cause cause;
    struct textfile file;

    *record = (struct install_record){0};
    if (os_file_kind(path) == OS_FILE_MISSING)
        return NULL;
    if (!textfile_open(&file, path, &cause))
        return format("%s", cause.text);
    keep(file.text);

    const char *line = textfile_next(&file);
    if (!line || !text_starts_with(line, TITLE))
        return "it is not an install record";
    if (strcmp(line, TITLE FORMAT) != 0)
        return "a newer clshim wrote it; use that one";
    while ((line = textfile_next(&file))) {
        if (!read_entry(record, line))
            return format("line %u is damaged", file.line);
    }
    return NULL;
}

const char *record_text(const struct install_record *record)
{
    const char *text = TITLE FORMAT "\n# clshim uninstall needs this file.\n";

    for (const struct record_entry *entry = record->first; entry; entry = entry->next)
        text = format("%s%s%016llx %s\n", text, kinds[entry->kind], (unsigned long long)entry->hash,
                      entry->path);
    return text;
}
