#include "archive.h"

#include "common/files.h"
#include "common/json_reader.h"
#include "common/pool.h"
#include "common/string_list.h"
#include "common/system.h"
#include "encodings.h"
#include "heap.h"
#include "os_file.h"
#include "os_path.h"

enum {
    LARGEST_TEXT = 64 * 1024 * 1024
};

static bool goes_through_link(const char *path)
{
    if (system_uses_pe)
        return false;

    char *real = os_path_resolve(path);
    bool differs = real && strcmp(real, path) != 0;
    free(real);
    return differs;
}

/* The path of one of the folder's files, unless a link lies on the way. For the caller to free. */
static char *path_in(const char *folder, const char *name, struct cause *cause)
{
    char *real_folder = os_path_resolve(folder);

    if (real_folder)
        folder = real_folder;

    char *path = text_join(folder, "/", name);
    free(real_folder);
    cause_set(cause, "memory ran short");
    if (!path || !goes_through_link(path))
        return path;
    cause_set(cause, "it is reached through a link");
    free(path);
    return NULL;
}

/* For the caller to free. */
static char *read_bytes(const char *folder, const char *name, size_t *size, struct cause *cause)
{
    char *path = path_in(folder, name, cause);

    if (!path)
        return NULL;

    char *bytes = os_file_read(path, LARGEST_TEXT, size, cause);
    free(path);
    return bytes;
}

/* As UTF-8 without a byte-order mark, however an editor saved it. For the caller to free. */
static char *decode(const char *bytes, size_t size)
{
    static const char mark[] = "\xEF\xBB\xBF";
    char *text = encodings_to_utf8(bytes, size);

    if (text && text_starts_with(text, mark))
        memmove(text, text + strlen(mark), strlen(text) - strlen(mark) + 1);
    return text;
}

/* For the caller to free. */
static char *read_text(const char *folder, const char *name, struct cause *cause)
{
    size_t size;
    char *bytes = read_bytes(folder, name, &size, cause);

    if (!bytes)
        return NULL;

    char *text = decode(bytes, size);
    free(bytes);
    cause_set(cause, "memory ran short");
    return text;
}

static const char *read_manifest(struct json_value root, uint64_t *count)
{
    struct json_value launches = json_member(root, "launches");
    uint64_t version = json_number_of(root, "format");

    if (!root.document)
        return STORE_MANIFEST " is damaged: it is cut short, or is no JSON object";
    if (!json_is(json_member(root, "kind"), STORE_KIND))
        return STORE_MANIFEST " is not a capture's: kind is not \"" STORE_KIND "\"";
    if (!version)
        return STORE_MANIFEST " is damaged: format is missing, or is no whole number";
    if (version > STORE_FORMAT)
        return format("it has format %llu, which needs a newer clshim",
                      (unsigned long long)version);
    if (launches.document && !json_number(launches, count))
        return STORE_MANIFEST " is damaged: launches is no whole number";
    return NULL;
}

const char *archive_parse_manifest(const char *text, size_t size, uint64_t *count)
{
    struct json document = {0};

    *count = UINT64_MAX;

    const char *words = read_manifest(json_parse(&document, text, size), count);
    json_free(&document);
    return words;
}

static int compare_numbers(const void *one, const void *other)
{
    uint64_t left = *(const uint64_t *)one, right = *(const uint64_t *)other;

    return (left > right) - (left < right);
}

/* Other files, such as an editor's backups, are passed over. */
static void list_launches(struct archive *archive, uint64_t highest)
{
    struct strings names = names_in(format("%s/launches", archive->folder));

    archive->files = must(heap_zeroed(names.count + 1, sizeof *archive->files));
    for (size_t i = 0; i < names.count; i++) {
        uint64_t number = strtoull(names.items[i], NULL, 10);
        struct store_name name = store_name_of_launch(number);

        if (number && number <= highest && strcmp(os_path_name(name.text), names.items[i]) == 0)
            archive->files[archive->count++] = number;
    }
    qsort(archive->files, (size_t)archive->count, sizeof *archive->files, compare_numbers);
}

/* The layer alone, or a command that was killed, leaves a manifest without a count. */
static void count_missing(struct archive *archive, uint64_t stated)
{
    uint64_t place = 0;

    if (stated != UINT64_MAX)
        archive->missing = stated - archive->count;
    else if (archive->count)
        archive->missing = archive->files[archive->count - 1] - archive->count;
    while (place < archive->count && archive->files[place] == place + 1)
        place++;
    archive->first_missing = place + 1;
}

const char *archive_open(struct archive *archive, const char *folder)
{
    struct cause cause;
    uint64_t stated;
    char *text = read_text(folder, STORE_MANIFEST, &cause);

    *archive = (struct archive){.folder = folder};
    if (!text)
        return format("cannot read " STORE_MANIFEST ": %s", cause.text);

    const char *words = archive_parse_manifest(text, strlen(text), &stated);
    free(text);
    if (words)
        return words;
    list_launches(archive, stated);
    count_missing(archive, stated);
    if (archive->missing && !archive->count)
        return format("%s is missing", store_name_of_launch(archive->first_missing).text);
    return NULL;
}

const char *archive_read(const struct archive *archive, uint64_t place, struct launch *launch)
{
    struct store_name name = store_name_of_launch(archive->files[place - 1]);
    struct cause cause;
    char *text = read_text(archive->folder, name.text, &cause);

    *launch = (struct launch){0};
    if (!text)
        return format("cannot read %s: %s", name.text, cause.text);

    const char *words = launch_parse(launch, text, strlen(text));
    free(text);
    if (words)
        return format("%s is damaged: %s", name.text, words);
    return NULL;
}

static bool has_name(enum store_kind kind, const char *data, size_t size, const char *name)
{
    return strcmp(store_name_of(kind, data, size).text, name) == 0;
}

const char *archive_map(const struct archive *archive, const char *name, struct contents *contents)
{
    struct cause cause;
    char *path = path_in(archive->folder, name, &cause);
    const char *data = NULL;
    size_t size = 0;

    if (path)
        data = system_map(path, SIZE_MAX / 2, &size, &cause);
    free(path);
    *contents = (struct contents){0};
    if (!data)
        return format("cannot read %s: %s", name, cause.text);
    if (size < STORE_DATA_HEAD ||
        !has_name(STORE_DATA, data + STORE_DATA_HEAD, size - STORE_DATA_HEAD, name)) {
        system_unmap(data, size);
        return format("%s is damaged: its contents are not those that were captured", name);
    }
    *contents = (struct contents){data + STORE_DATA_HEAD, size - STORE_DATA_HEAD};
    return NULL;
}

void archive_unmap(const struct contents *contents)
{
    if (contents->data)
        system_unmap(contents->data - STORE_DATA_HEAD, contents->size + STORE_DATA_HEAD);
}

const char *archive_map_memory(const struct archive *archive, const struct memory *memory,
                               const char *name, struct contents *contents)
{
    const char *words = archive_map(archive, name, contents);
    size_t size = contents->size;

    if (words || size == memory->size)
        return words;
    archive_unmap(contents);
    *contents = (struct contents){0};
    return format("%s holds %zu bytes, and a launch gives another size for its memory: %zu", name,
                  size, memory->size);
}

/* For the caller to free; NULL if memory is short. */
static char *with_line_ending(const char *lines, const char *ending)
{
    size_t room = strlen(lines) * strlen(ending);
    struct text text = {heap_get(room + 1), 0, room};

    if (!text.data)
        return NULL;
    for (const char *at = lines; *at; at++) {
        if (*at == '\n')
            text_add(&text, ending);
        else if (at[0] != '\r' || at[1] != '\n')
            text_add_char(&text, *at);
    }
    text_string(&text);
    return text.data;
}

/* git changes line endings in either direction. */
static void restore_line_endings(struct source *source, const char *name)
{
    static const char *const endings[] = {"\n", "\r\n"};

    for (size_t i = 0; i < COUNT_OF(endings) && source->is_edited; i++) {
        char *text = with_line_ending(source->text, endings[i]);

        if (text && has_name(STORE_SOURCE, text, strlen(text), name)) {
            free(source->text);
            *source = (struct source){.text = text};
        } else {
            free(text);
        }
    }
}

const char *archive_read_source(const struct archive *archive, const char *name,
                                struct source *source)
{
    struct cause cause;
    size_t size;
    char *bytes = read_bytes(archive->folder, name, &size, &cause);

    *source = (struct source){.text = bytes};
    if (!bytes)
        return format("cannot read %s: %s", name, cause.text);
    if (has_name(STORE_SOURCE, bytes, size, name))
        return NULL;
    *source = (struct source){.text = decode(bytes, size), .is_edited = true};
    free(bytes);
    if (!source->text)
        return "memory ran short";
    restore_line_endings(source, name);
    return NULL;
}

static const char *put_file(const char *folder, enum store_kind kind, const char *name,
                            struct os_bytes bytes)
{
    struct cause cause;

    if (store_put(folder, kind, name, bytes, &cause) == OS_NOT_MADE)
        return format("%s", cause.text);
    return NULL;
}

static const char *copy_data(const struct archive *archive, const char *name, const char *folder)
{
    struct contents contents;
    const char *words = archive_map(archive, name, &contents);

    if (!words)
        words = put_file(folder, STORE_DATA, name, (struct os_bytes){contents.data, contents.size});
    archive_unmap(&contents);
    return words;
}

/* An edited source keeps its name, and so still shows as edited. */
static const char *copy_text(const struct archive *archive, const char *name, const char *folder,
                             const char *new_name)
{
    struct cause cause;
    size_t size;
    char *bytes = read_bytes(archive->folder, name, &size, &cause);

    if (!bytes)
        return format("cannot read %s: %s", name, cause.text);

    const char *words = put_file(folder, STORE_SOURCE, new_name, (struct os_bytes){bytes, size});
    free(bytes);
    return words;
}

static const char *copy_unit(const struct archive *archive, const struct unit *unit,
                             const char *folder)
{
    const char *words = NULL;

    if (unit->kind != UNIT_SOURCE)
        return copy_data(archive, unit->files[0].name, folder);
    for (size_t i = 0; i < unit->file_count && !words; i++)
        words = copy_text(archive, unit->files[i].name, folder, unit->files[i].name);
    return words;
}

static const char *copy_files(const struct archive *archive, const struct launch *launch,
                              const char *folder)
{
    const char *words = NULL;

    for (size_t i = 0; i < launch->unit_count && !words; i++)
        words = copy_unit(archive, &launch->units[i], folder);
    for (size_t i = 0; i < launch->memory_count && !words; i++) {
        words = copy_data(archive, launch->memory[i].before, folder);
        if (!words && launch->memory[i].after)
            words = copy_data(archive, launch->memory[i].after, folder);
    }
    return words;
}

const char *archive_keep(const struct archive *archive, uint64_t place, const char *folder)
{
    struct launch launch;
    struct cause cause;
    const char *words = archive_read(archive, place, &launch);

    if (!words && !(store_prepare(folder, &cause) && store_finish(folder, NULL, 1, &cause)))
        words = format("%s", cause.text);
    if (!words)
        words = copy_files(archive, &launch, folder);
    if (!words)
        words = copy_text(archive, store_name_of_launch(archive->files[place - 1]).text, folder,
                          store_name_of_launch(1).text);
    launch_free(&launch);
    return words;
}

const char *archive_name_to_keep(const char *wanted)
{
    const char *folder = "clshim-reproducer";

    if (wanted)
        return wanted;
    for (int i = 2; os_file_kind(folder) != OS_FILE_MISSING; i++)
        folder = format("clshim-reproducer-%d", i);
    return folder;
}
