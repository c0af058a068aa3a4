#include "archive.h"

#include "common/json_reader.h"
#include "common/system.h"
#include "heap.h"
#include "os_file.h"
#include "os_path.h"

enum {
    LARGEST_JSON = 64 * 1024 * 1024
};

static const char *fault(const char *pattern, ...) COMPILER_PRINTF(1, 2);

static const char *fault(const char *pattern, ...)
{
    static char words[1024];
    struct text text = TEXT_IN(words);
    va_list args;

    va_start(args, pattern);
    text_add_vformat(&text, pattern, args);
    va_end(args);
    return text_string(&text);
}

/* The path of one of the folder's files, unless a link lies on the way. For the caller to free. */
static char *path_in(const char *folder, const char *name, struct cause *cause)
{
    char *base = os_path_resolve(folder), *path = text_join(base ? base : folder, "/", name);
    char *real = base && path && !system_uses_pe ? os_path_resolve(path) : NULL;
    bool is_linked = real && strcmp(real, path) != 0;

    cause_set(cause, is_linked ? "it is reached through a link" : "memory ran short");
    free(base);
    free(real);
    if (!is_linked)
        return path;
    free(path);
    return NULL;
}

/* For the caller to free. */
static char *read_json(const char *folder, const char *name, size_t *size, struct cause *cause)
{
    char *path = path_in(folder, name, cause);
    char *text = path ? os_file_read(path, LARGEST_JSON, size, cause) : NULL;

    free(path);
    return text;
}

const char *archive_parse_manifest(const char *text, size_t size, uint64_t *count)
{
    struct json document = {0};
    struct json_value root = json_parse(&document, text, size),
                      launches = json_member(root, "launches");
    uint64_t version = json_number_of(root, "format");
    const char *words = NULL;

    *count = UINT64_MAX;
    if (version > STORE_FORMAT && json_is(json_member(root, "kind"), STORE_KIND))
        words =
            fault("it has format %llu, which needs a newer clshim", (unsigned long long)version);
    else if (!version || !json_is(json_member(root, "kind"), STORE_KIND) ||
             (launches.document && !json_number(launches, count)))
        words = STORE_MANIFEST " is damaged, or is not a capture's";
    json_free(&document);
    return words;
}

/* The layer alone, or a command that was killed, leaves a manifest without a count. */
const char *archive_open(struct archive *archive, const char *folder)
{
    struct cause cause;
    uint64_t stated;
    size_t size;
    char *text = read_json(folder, STORE_MANIFEST, &size, &cause);

    if (!text)
        return fault("cannot read " STORE_MANIFEST ": %s", cause.text);

    const char *words = archive_parse_manifest(text, size, &stated);
    free(text);
    *archive = (struct archive){.folder = folder};
    while (!words && archive->count < stated &&
           store_has(folder, store_name_of_launch(archive->count + 1).text))
        archive->count++;
    if (!words && stated != UINT64_MAX && archive->count < stated)
        words = fault("%s is missing", store_name_of_launch(archive->count + 1).text);
    return words;
}

const char *archive_read(const struct archive *archive, uint64_t index, struct launch *launch)
{
    struct store_name name = store_name_of_launch(index);
    struct cause cause;
    size_t size;
    char *text = read_json(archive->folder, name.text, &size, &cause);

    *launch = (struct launch){0};
    if (!text)
        return fault("cannot read %s: %s", name.text, cause.text);

    const char *words = launch_parse(launch, text, size);
    free(text);
    return words ? fault("%s is damaged: %s", name.text, words) : NULL;
}

static enum store_kind kind_of(const char *name)
{
    return store_name_is_valid(STORE_DATA, name) ? STORE_DATA : STORE_SOURCE;
}

const char *archive_map(const struct archive *archive, const char *name, struct contents *contents)
{
    struct cause cause;
    char *path = path_in(archive->folder, name, &cause);
    size_t head = kind_of(name) == STORE_DATA ? STORE_DATA_HEAD : 0, size = 0;
    const char *data = path ? system_map(path, SIZE_MAX / 2, &size, &cause) : NULL;

    free(path);
    *contents = (struct contents){0};
    if (!data)
        return fault("cannot read %s: %s", name, cause.text);
    if (size < head ||
        strcmp(store_name_of(kind_of(name), data + head, size - head).text, name) != 0) {
        system_unmap(data, size);
        return fault("%s is damaged: its contents are not those that were captured", name);
    }
    *contents = (struct contents){data + head, size - head, head};
    return NULL;
}

void archive_unmap(const struct contents *contents)
{
    if (contents->data)
        system_unmap(contents->data - contents->head, contents->size + contents->head);
}

static const char *copy_file(const struct archive *archive, const char *name, const char *folder)
{
    struct contents contents;
    struct cause cause;
    const char *words = archive_map(archive, name, &contents);

    if (!words && store_put(folder, kind_of(name), name,
                            (struct os_bytes){contents.data, contents.size}, &cause) == OS_NOT_MADE)
        words = fault("%s", cause.text);
    archive_unmap(&contents);
    return words;
}

static const char *copy_files(const struct archive *archive, const struct launch *launch,
                              const char *folder)
{
    const char *words = NULL;

    for (size_t i = 0; i < launch->unit_count; i++) {
        for (size_t k = 0; k < launch->units[i].file_count && !words; k++)
            words = copy_file(archive, launch->units[i].files[k].name, folder);
    }
    for (size_t i = 0; i < launch->memory_count && !words; i++) {
        words = copy_file(archive, launch->memory[i].before, folder);
        if (!words && launch->memory[i].after)
            words = copy_file(archive, launch->memory[i].after, folder);
    }
    return words;
}

const char *archive_export(const struct archive *archive, uint64_t index, const char *folder)
{
    struct launch launch;
    struct cause cause;
    size_t size;
    const char *words = archive_read(archive, index, &launch);
    char *text =
        words ? NULL : read_json(archive->folder, store_name_of_launch(index).text, &size, &cause);

    if (!words && !(text && store_prepare(folder, &cause) &&
                    store_replace(folder, store_name_of_launch(1).text, text, &cause) &&
                    store_finish(folder, NULL, 1, &cause)))
        words = fault("%s", cause.text);
    if (!words)
        words = copy_files(archive, &launch, folder);
    free(text);
    launch_free(&launch);
    return words;
}
