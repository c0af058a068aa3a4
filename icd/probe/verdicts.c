#include "verdicts.h"

#include "follow.h"
#include "heap.h"
#include "os_file.h"
#include "os_process.h"
#include "os_thread.h"
#include "report.h"

#include <stdlib.h>
#include <time.h>

/* The file starts with "HASH TIME VALUES". The hash covers the key and the rest of the file, so
 * another version's file, or a damaged one, simply does not match. VALUES stands for the state of
 * the variables and libraries. Each further line starts with one of these. */
enum line {
    LINE_VARIABLE = PROBE_VARIABLE, /* its name */
    LINE_LIBRARY = PROBE_LIBRARY,   /* its path */
    LINE_DRIVER = 'F',              /* a sum of the flags below, and its failure */
    LINE_PLATFORM = 'C',            /* its counts of devices */
    LINE_DEVICE = 'D',              /* its type and name */
};

enum {
    TIMED_OUT = 1,
    NEEDS_ISOLATION = 2,
    OFFERS_NOTHING = 4,
};

enum {
    HASH_DIGITS = 16,
    LARGEST_FILE = 1024 * 1024,
    CLAIM_POLL_MS = 10,
    /* A busy machine causes time-outs, and not all that brings a device to life can be seen. */
    BRIEFLY_S = 10 * 60,
    /* A restart cures many a crash, and a service or a file can give a driver another device. */
    LONGEST_S = 24 * 60 * 60,
};

void verdicts_locate(struct verdicts_cache *cache, const struct candidates *list,
                     unsigned timeout_ms, uint64_t devices_stamp)
{
    char *folder = NULL;
    uint64_t names = sizeof(void *);
    uint64_t key = text_hash(timeout_ms + devices_stamp, CLSHIM_VERSION, sizeof CLSHIM_VERSION);
    struct os_stamp_memo memo = {0};
    char buffer[32];
    struct text name = TEXT_IN(buffer);

    for (size_t i = 0; i < list->count; i++) {
        const char *library = list->items[i].library;
        uint64_t stamp = os_library_stamp(library, &memo);

        names = text_hash(names, library, strlen(library) + 1);
        key = text_hash(key, &stamp, sizeof stamp);
        key = text_hash(key, probe_traits(&list->items[i]), 1);
    }
    text_add_format(&name, "/probe-%016llx", (unsigned long long)names);
    if (os_privilege() == OS_ORDINARY)
        folder = os_cache_folder();
    cache->path = NULL;
    if (folder)
        cache->path = text_join(folder, text_string(&name), "");
    cache->key = key ^ names;
    free(memo.data);
    free(folder);
}

bool verdicts_add_input(struct verdicts *verdicts, enum probe_kind kind, const char *name)
{
    size_t length = verdicts->inputs_length + 1 + strlen(name) + 1;
    struct text text = {heap_resize(verdicts->inputs, length + 1), verdicts->inputs_length, length};

    if (!text.data)
        return false;
    text_add_char(&text, (char)kind);
    text_add(&text, name);
    text_add_char(&text, '\n');
    text_string(&text);
    verdicts->inputs = text.data;
    verdicts->inputs_length = length;
    return true;
}

void verdicts_clear(struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        survey_free(&verdicts->items[i].survey);
        verdicts->items[i] = (struct verdict){0};
    }
    free(verdicts->inputs);
    verdicts->inputs = NULL;
    verdicts->inputs_length = 0;
}

/* The helper's own code reads these, and clshim run sets them. */
static bool is_our_own(const char *name)
{
    return text_starts_with(name, "CLSHIM_") || strcmp(name, "LD_PRELOAD") == 0;
}

static uint64_t stamp_variable(const char *name)
{
    if (is_our_own(name))
        return 0;

    char *value = os_variable(name);
    uint64_t stamp = 0;
    if (value)
        stamp = text_hash(0, value, strlen(value));
    free(value);
    return stamp;
}

static uint64_t hash_inputs(const char *lines)
{
    struct os_stamp_memo memo = {0};
    uint64_t hash = 0;

    for (size_t length; lines && *lines; lines += length + 1) {
        length = strcspn(lines, "\n");

        char *name = text_copy_bytes(lines + 1, length - 1);
        uint64_t stamp = 0;
        if (name && *lines == LINE_LIBRARY)
            stamp = os_library_stamp(name, &memo);
        else if (name)
            stamp = stamp_variable(name);
        hash = text_hash(hash, &stamp, sizeof stamp);
        free(name);
    }
    free(memo.data);
    return hash;
}

static long long seconds_held(const struct verdicts_cache *cache, const struct verdicts *verdicts)
{
    if (cache->hides_devices)
        return BRIEFLY_S;
    for (size_t i = 0; i < verdicts->count; i++) {
        if (verdicts->items[i].timed_out || verdicts->items[i].survey.offers_nothing)
            return BRIEFLY_S;
    }
    return LONGEST_S;
}

static void parse_driver(struct verdict *verdict, char *line)
{
    unsigned long flags = strtoul(line, &line, 10);
    struct text failure = TEXT_IN(verdict->failure);

    verdict->timed_out = flags & TIMED_OUT;
    verdict->needs_isolation = flags & NEEDS_ISOLATION;
    verdict->survey.offers_nothing = flags & OFFERS_NOTHING;
    text_add(&failure, line + (*line == ' '));
    text_string(&failure);
}

/* `*seen` counts the drivers so far. */
static bool parse_line(struct verdicts *verdicts, size_t *seen, char *line)
{
    char kind = *line++;

    if (kind == LINE_VARIABLE || kind == LINE_LIBRARY)
        return verdicts_add_input(verdicts, (enum probe_kind)kind, line);
    if (kind == LINE_DRIVER && *seen < verdicts->count) {
        parse_driver(&verdicts->items[(*seen)++], line);
        return true;
    }
    if (!*seen)
        return false;

    struct survey *survey = &verdicts->items[*seen - 1].survey;
    if (kind == LINE_PLATFORM) {
        cl_uint counts[SURVEY_COUNTS];

        for (size_t i = 0; i < SURVEY_COUNTS; i++)
            counts[i] = (cl_uint)strtoul(line, &line, 10);
        return survey_add_platform(survey, counts);
    }
    if (kind != LINE_DEVICE)
        return false;

    cl_device_type type = strtoul(line, &line, 10);
    return survey_add_device(survey, type, line + (*line == ' '));
}

static bool parse(const struct verdicts_cache *cache, char *text, size_t size,
                  struct verdicts *verdicts)
{
    size_t seen = 0;
    char *at;

    if (size <= HASH_DIGITS ||
        strtoull(text, NULL, 16) != text_hash(cache->key, text + HASH_DIGITS, size - HASH_DIGITS))
        return false;

    long long made = strtoll(text + HASH_DIGITS, &at, 10), now = (long long)time(NULL);
    uint64_t values = strtoull(at, &at, 16);
    for (char *line = at + (*at != '\0'), *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (!parse_line(verdicts, &seen, line))
            return false;
    }
    if (made > now || made <= now - seconds_held(cache, verdicts))
        return false;
    return seen == verdicts->count && values == hash_inputs(verdicts->inputs);
}

bool verdicts_load(const struct verdicts_cache *cache, struct verdicts *verdicts)
{
    struct cause cause = {"it is damaged or out of date"};
    size_t size;

    if (!cache->path || os_file_kind(cache->path) == OS_FILE_MISSING)
        return false;

    char *text = os_file_read_own(cache->path, LARGEST_FILE, &size, &(bool){false}, &cause);
    bool is_good = text && parse(cache, text, size, verdicts);

    free(text);
    if (!is_good) {
        verdicts_clear(verdicts);
        return report(REPORT_CACHE_UNUSABLE, NULL, cache->path, cause.text);
    }
    report(REPORT_PROBE_CACHED, NULL, cache->path, NULL);
    return true;
}

struct os_claim *verdicts_claim(const struct verdicts_cache *cache, unsigned patience_ms)
{
    struct os_claim *claim = NULL;
    struct cause cause;
    bool is_taken = false;

    if (!cache->path)
        return NULL;

    char *path = text_join(cache->path, ".lock", "");
    if (path && os_file_make_folders(path, &cause))
        claim = os_claim_take(path, &is_taken);
    if (is_taken)
        report(REPORT_PROBE_SHARED, NULL, NULL, NULL);
    for (unsigned waited = 0; is_taken && waited < patience_ms; waited += CLAIM_POLL_MS) {
        os_sleep_ms(CLAIM_POLL_MS);
        claim = os_claim_take(path, &is_taken);
    }
    free(path);
    return claim;
}

static void add_verdict(struct text *text, const struct verdict *verdict)
{
    const struct survey *survey = &verdict->survey;
    int flags = verdict->timed_out * TIMED_OUT + verdict->needs_isolation * NEEDS_ISOLATION +
                survey->offers_nothing * OFFERS_NOTHING;

    text_add_format(text, "%c%d %s\n", LINE_DRIVER, flags, verdict->failure);
    for (size_t i = 0; i < survey->count; i++) {
        const struct seen_platform *platform = &survey->platforms[i];

        text_add_char(text, LINE_PLATFORM);
        for (size_t k = 0; k < SURVEY_COUNTS; k++)
            text_add_format(text, " %u", (unsigned)platform->counts[k]);
        text_add_char(text, '\n');
        for (size_t k = 0; k < platform->device_count; k++)
            text_add_format(text, "%c%lu %s\n", LINE_DEVICE,
                            (unsigned long)platform->devices[k].type, platform->devices[k].name);
    }
}

void verdicts_save(const struct verdicts_cache *cache, const struct verdicts *verdicts)
{
    struct cause cause = {"it would be too large"};

    if (!cache->path)
        return;

    struct text text = {heap_get(LARGEST_FILE + 1), HASH_DIGITS, LARGEST_FILE};
    if (!text.data)
        return;
    text_add_format(&text, " %lld %llx\n", (long long)time(NULL),
                    (unsigned long long)hash_inputs(verdicts->inputs));
    if (verdicts->inputs)
        text_add(&text, verdicts->inputs);
    for (size_t i = 0; i < verdicts->count; i++)
        add_verdict(&text, &verdicts->items[i]);

    uint64_t hash = text_hash(cache->key, text.data + HASH_DIGITS, text.length - HASH_DIGITS);
    for (int i = HASH_DIGITS; i--; hash >>= 4)
        text.data[i] = "0123456789abcdef"[hash & 15];
    if (text.length == text.capacity ||
        !os_file_replace(cache->path, text.data, text.length, false, &cause))
        report(REPORT_CACHE_UNUSABLE, NULL, cache->path, cause.text);
    free(text.data);
}
