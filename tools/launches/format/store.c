#include "store.h"

#include "common/json_writer.h"
#include "heap.h"
#include "os_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    HASH_DIGITS = 32,
    LARGEST_COUNTS = 4096,
};

static const char *const forms[][2] = {
    [STORE_SOURCE] = {"sources/", ".cl"},
    [STORE_DATA] = {"data/", ".npy"},
};

struct store_name store_name_of(enum store_kind kind, const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    struct store_name name;
    struct text text = TEXT_IN(name.text);

    text_add_format(&text, "%s%016llx%016llx%s", forms[kind][0], (unsigned long long)hash.high64,
                    (unsigned long long)hash.low64, forms[kind][1]);
    text_string(&text);
    return name;
}

struct store_name store_name_of_launch(uint64_t index)
{
    struct store_name name;
    struct text text = TEXT_IN(name.text);

    text_add_format(&text, "launches/%llu.json", (unsigned long long)index);
    text_string(&text);
    return name;
}

bool store_name_is_valid(enum store_kind kind, const char *text)
{
    if (!text_starts_with(text, forms[kind][0]))
        return false;
    text += strlen(forms[kind][0]);
    return strspn(text, "0123456789abcdef") == HASH_DIGITS &&
           strcmp(text + HASH_DIGITS, forms[kind][1]) == 0;
}

static void write_head(char head[STORE_DATA_HEAD], const char *type, size_t count)
{
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, STORE_DATA_HEAD - 10, 0};
    struct text text = {head, 0, STORE_DATA_HEAD - 1};

    text_add_bytes(&text, start, sizeof start);
    text_add_format(&text, "{'descr': '%s', 'fortran_order': False, 'shape': (%zu,), }", type,
                    count);
    memset(head + text.length, ' ', STORE_DATA_HEAD - text.length);
    head[STORE_DATA_HEAD - 1] = '\n';
}

void store_data_head(char head[STORE_DATA_HEAD], size_t size)
{
    write_head(head, "|u1", size);
}

bool store_has(const char *folder, const char *name)
{
    char *path = text_join(folder, "/", name);
    bool answer = path && os_file_kind(path) != OS_FILE_MISSING;

    free(path);
    return answer;
}

enum os_made store_put(const char *folder, enum store_kind kind, const char *name,
                       struct os_bytes contents, struct cause *cause)
{
    char *path = text_join(folder, "/", name);
    char head[STORE_DATA_HEAD];
    struct os_bytes start = {head, 0};
    enum os_made result = OS_NOT_MADE;

    if (kind == STORE_DATA) {
        store_data_head(head, contents.size);
        start.size = sizeof head;
    }
    cause_set(cause, "memory ran short");
    if (path)
        result = os_file_create(path, start, contents, cause);
    free(path);
    return result;
}

bool store_replace(const char *folder, const char *name, const char *text, struct cause *cause)
{
    char *path = text_join(folder, "/", name);
    char *draft = NULL;

    if (path)
        draft = text_join(path, ".new", "");
    cause_set(cause, "memory ran short");

    bool is_done = draft && os_file_create(draft, (struct os_bytes){text, strlen(text)},
                                           (struct os_bytes){"\n", 1}, cause) == OS_MADE;
    if (is_done && !os_file_swap_in(path, draft))
        is_done = cause_set(cause, "%s could not be replaced", name);
    free(path);
    free(draft);
    return is_done;
}

static struct json_out begin_manifest(void)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_text(&out, "kind", STORE_KIND);
    json_out_number(&out, "format", STORE_FORMAT);
    json_out_text(&out, "clshim", CLSHIM_VERSION);
    return out;
}

bool store_prepare(const char *folder, struct cause *cause)
{
    static const char *const parts[] = {"", "/launches", "/sources", "/data"};
    struct json_out out = begin_manifest();
    bool is_done = true;

    json_out_object_end(&out);
    cause_set(cause, "memory ran short");
    for (size_t i = 0; i < COUNT_OF(parts) && is_done; i++) {
        char *path = text_join(folder, parts[i], "");

        is_done = path && os_folder_make_private(path, cause) != OS_NOT_MADE;
        free(path);
    }
    is_done = is_done && !out.has_failed &&
              store_put(folder, STORE_SOURCE, STORE_MANIFEST,
                        (struct os_bytes){out.data, out.length}, cause) != OS_NOT_MADE;
    free(out.data);
    return is_done;
}

bool store_finish(const char *folder, const char *command, uint64_t launches, struct cause *cause)
{
    struct json_out out = begin_manifest();

    if (command)
        json_out_text(&out, "command", command);
    json_out_number(&out, "launches", launches);
    json_out_object_end(&out);

    cause_set(cause, "memory ran short");

    bool is_done = !out.has_failed && store_replace(folder, STORE_MANIFEST, out.data, cause);
    free(out.data);
    return is_done;
}

bool store_prepare_counts(const char *folder, struct cause *cause)
{
    char file[STORE_DATA_HEAD + STORE_COUNT_KINDS * sizeof(uint64_t)] = {0};
    const struct os_bytes contents = {file, sizeof file};

    write_head(file, "=u8", STORE_COUNT_KINDS);
    return store_put(folder, STORE_SOURCE, STORE_COUNTS, contents, cause) != OS_NOT_MADE;
}

bool store_read_counts(const char *folder, uint64_t counts[STORE_COUNT_KINDS])
{
    const size_t wanted = STORE_COUNT_KINDS * sizeof *counts;
    char *path = text_join(folder, "/", STORE_COUNTS);
    char *file = NULL;
    struct cause cause;
    size_t size = 0;

    if (path)
        file = os_file_read(path, LARGEST_COUNTS, &size, &cause);

    bool is_read = file && size >= STORE_DATA_HEAD + wanted;
    memset(counts, 0, wanted);
    if (is_read)
        memcpy(counts, file + STORE_DATA_HEAD, wanted);
    free(file);
    free(path);
    return is_read;
}
