#include "search_order.h"

#include "array.h"
#include "heap.h"
#include "os_file.h"
#include "os_path.h"
#include "text.h"

#define HWCAPS "/glibc-hwcaps/"

enum {
    LARGEST_CACHE = 64 * 1024 * 1024,
    CACHE_HEADER = 48,
    CACHE_ENTRY = 24,
};

/* The length of $NAME or ${NAME} at the start of `text`, or 0. */
static size_t token_at(const char *text, const char *name)
{
    bool has_braces = text[1] == '{';
    const char *start = text + 1 + has_braces;

    if (!text_starts_with(start, name))
        return 0;

    const char *end = start + strlen(name);
    char next = text_lower(*end);
    if (has_braces && next == '}')
        return (size_t)(end + 1 - text);
    if (has_braces || next == '_' || (next >= 'a' && next <= 'z') || (next >= '0' && next <= '9'))
        return 0;
    return (size_t)(end - text);
}

/* Each returns false if the value is unknown. */
static bool add_value(struct text *out, const char *value)
{
    if (value)
        text_add(out, value);
    return value != NULL;
}

static bool add_origin(struct text *out, const char *origin)
{
    if (!origin)
        return false;

    size_t length = (size_t)(os_path_name(origin) - origin);
    if (length > 1)
        text_add_bytes(out, origin, length - 1);
    else if (length)
        text_add(out, "/");
    else
        text_add(out, ".");
    return true;
}

static bool expand_into(struct text *out, const struct search_rules *rules, const char *text,
                        const char *origin)
{
    bool is_known = true;

    for (size_t length; *text && is_known; text += length) {
        if (*text == '$' && (length = token_at(text, "ORIGIN"))) {
            is_known = add_origin(out, origin);
        } else if (*text == '$' && (length = token_at(text, "LIB"))) {
            is_known = add_value(out, rules->lib);
        } else if (*text == '$' && (length = token_at(text, "PLATFORM"))) {
            is_known = add_value(out, rules->platform);
        } else {
            text_add_char(out, *text);
            length = 1;
        }
    }
    return is_known;
}

char *search_expand(const struct search_rules *rules, const char *text, const char *origin)
{
    /* No longer path can be opened. */
    enum {
        ROOM = 4096
    };

    if (!strchr(text, '$'))
        return text_copy(text);

    struct text out = {heap_get(ROOM + 1), 0, ROOM};
    if (out.data && expand_into(&out, rules, text, origin)) {
        text_string(&out);
        return out.data;
    }
    free(out.data);
    return NULL;
}

/* Takes ownership of `path`, which may be NULL. */
static bool visit_path(const struct search *search, struct search_place *place, char *path)
{
    place->path = path;

    bool is_over = path && search->visit(search->context, place);
    free(path);
    return is_over;
}

static bool visit_folder(const struct search *search, struct search_place *place,
                         const char *folder)
{
    const struct search_list *subfolders = &search->rules->subfolders;
    bool is_over = false;

    for (size_t i = 0; i < subfolders->count && !is_over; i++) {
        char *inner = text_join(folder, subfolders->items[i], "/");

        is_over = inner && visit_path(search, place, text_join(inner, search->name, ""));
        free(inner);
    }
    return is_over || visit_path(search, place, text_join(folder, "/", search->name));
}

static bool visit_folders(const struct search *search, const struct search_list *list, size_t first,
                          enum search_step step)
{
    struct search_place place = {.step = step};

    for (size_t i = first; i < list->count; i++) {
        if (visit_folder(search, &place, list->items[i]))
            return true;
    }
    return false;
}

/* For glibc an empty entry is the current folder; musl passes it over. */
static bool visit_entry(const struct search *search, struct search_place *place, const char *entry,
                        const char *origin)
{
    if (!*entry)
        return !search->rules->is_musl && visit_folder(search, place, ".");

    char *folder = search_expand(search->rules, entry, origin);
    place->is_expanded = strchr(entry, '$') != NULL;

    bool is_over = folder && visit_folder(search, place, folder);
    free(folder);
    return is_over;
}

static bool visit_written(const struct search *search, struct search_place place, const char *list,
                          const char *separators, const char *origin)
{
    if (!list || !*list)
        return false;
    for (;;) {
        size_t length = strcspn(list, separators);
        char *entry = text_copy_bytes(list, length);
        bool is_over = entry && visit_entry(search, &place, entry, origin);

        free(entry);
        if (is_over || !list[length])
            return is_over;
        list += length + 1;
    }
}

/* A RUNPATH puts the same file's RPATH out of use. */
static bool visit_own_path(const struct search *search, const struct search_user *owner)
{
    struct search_place place = {.step = SEARCH_OWN_PATH, .owner = owner};

    if (owner->runpath)
        return visit_written(search, place, owner->runpath, ":", owner->path);
    return visit_written(search, place, owner->rpath, ":", owner->path);
}

/* glibc lets a file inherit RPATHs alone, and musl RUNPATHs too. */
static bool visit_inherited(const struct search *search)
{
    for (const struct search_user *user = search->user; user; user = user->parent) {
        if ((search->rules->is_musl || !user->runpath) && visit_own_path(search, user))
            return true;
    }
    return false;
}

/* `skipped` counts the folders of a running program that do not apply. */
static bool visit_variable(const struct search *search, size_t skipped)
{
    const struct search_rules *rules = search->rules;
    const struct search_place place = {.step = SEARCH_VARIABLE};
    const char *program = NULL;

    if (rules->is_musl)
        return visit_written(search, place, rules->library_path, ":\n", NULL);
    for (const struct search_user *user = search->user; user; user = user->parent)
        program = user->path;
    return visit_folders(search, &rules->running, skipped, SEARCH_VARIABLE) ||
           visit_written(search, place, rules->library_path, ":;", program);
}

/* An entry is four words: flags, name, path and one more. Strings are counted from the header. */
bool search_cache(const char *cache, size_t size, const char *name, search_visitor *visit,
                  void *context)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    const char *header = memmem(cache, size, magic, sizeof magic - 1);
    uint32_t count, entry[3];

    if (!header)
        return false;

    size_t room = size - (size_t)(header - cache);
    if (room < CACHE_HEADER)
        return false;
    memcpy(&count, header + sizeof magic - 1, sizeof count);
    for (size_t i = 0; i < count && CACHE_HEADER + (i + 1) * CACHE_ENTRY <= room; i++) {
        memcpy(entry, header + CACHE_HEADER + i * CACHE_ENTRY, sizeof entry);
        if (entry[1] < room && entry[2] < room && strcmp(header + entry[1], name) == 0 &&
            visit(context, header + entry[2]))
            return true;
    }
    return false;
}

/* One pass over the cache, for the copies in one subfolder or, if that is NULL, in none. */
struct cache_pass {
    const struct search *search;
    const char *subfolder;
};

static bool visit_if_in_subfolder(void *context, const char *path)
{
    const struct cache_pass *pass = context;
    const char *tail = strstr(path, HWCAPS);

    if (!tail != !pass->subfolder)
        return false;
    if (tail && !(text_starts_with(tail, pass->subfolder) && tail[strlen(pass->subfolder)] == '/'))
        return false;
    return pass->search->visit(pass->search->context,
                               &(struct search_place){.path = path, .step = SEARCH_CACHED});
}

static bool visit_cache(const struct search *search)
{
    const struct search_list *subfolders = &search->rules->subfolders;
    struct os_stamp_memo *cache = search->rules->cache;
    struct cause cause;

    if (cache && !cache->data)
        cache->data = os_file_read(SEARCH_CACHE, LARGEST_CACHE, &cache->size, &cause);
    for (size_t i = 0; cache && cache->data && i <= subfolders->count; i++) {
        struct cache_pass pass = {.search = search};

        if (i < subfolders->count)
            pass.subfolder = subfolders->items[i];
        if (search_cache(cache->data, cache->size, search->name, visit_if_in_subfolder, &pass))
            return true;
    }
    return false;
}

/* A RUNPATH serves its own file alone, and puts every RPATH out of use for that file. */
static bool search_as_glibc(const struct search *search, unsigned steps)
{
    bool has_runpath = search->user && search->user->runpath;
    size_t skipped = 0;

    if (has_runpath)
        skipped = search->rules->rpath_count;
    else if (steps & SEARCH_OWN_PATH && visit_inherited(search))
        return true;
    if (steps & SEARCH_VARIABLE && visit_variable(search, skipped))
        return true;
    if (steps & SEARCH_OWN_PATH && has_runpath && visit_own_path(search, search->user))
        return true;
    return steps & SEARCH_CACHED && visit_cache(search);
}

bool search_musl_provides(const char *name)
{
    static const char *const parts[] = {"libc.",       "libm.",    "libdl.",  "librt.",
                                        "libpthread.", "libutil.", "libxnet."};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (text_starts_with(name, parts[i]))
            return true;
    }
    return false;
}

static bool search_as_musl(const struct search *search, unsigned steps)
{
    if (steps & SEARCH_VARIABLE && visit_variable(search, 0))
        return true;
    return steps & SEARCH_OWN_PATH && visit_inherited(search);
}

static bool visit_full_path(const struct search *search)
{
    struct search_place place = {.step = SEARCH_OWN_PATH, .is_expanded = strchr(search->name, '$')};
    const char *origin = NULL;

    if (search->user)
        origin = search->user->path;
    return visit_path(search, &place, search_expand(search->rules, search->name, origin));
}

bool search_run(const struct search *search, unsigned steps)
{
    bool is_over;

    if (strchr(search->name, '/'))
        return steps & SEARCH_OWN_PATH && visit_full_path(search);
    if (search->rules->is_musl && search_musl_provides(search->name))
        return false;
    if (search->rules->is_musl)
        is_over = search_as_musl(search, steps);
    else
        is_over = search_as_glibc(search, steps);
    if (is_over || !(steps & SEARCH_DEFAULT))
        return is_over;
    return visit_folders(search, &search->rules->defaults, 0, SEARCH_DEFAULT);
}
