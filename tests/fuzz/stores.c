/* What is read back from the disk: install records, the probe's verdicts, the linker's cache. */
#include "command/install/install_record.h"
#include "common/binaries/linker.h"
#include "fuzz.h"
#include "probe/verdicts.h"

static void read_record(const char *data, size_t size)
{
    struct install_record record, again;

    if (record_read(&record, fuzz_file("record", data, size)))
        return;
    for (const struct record_entry *entry = record.first; entry; entry = entry->next)
        REQUIRE(*entry->path != '/' && !strstr(format("/%s/", entry->path), "/../"));

    const char *text = record_text(&record);
    REQUIRE(!record_read(&again, fuzz_file("record", text, strlen(text))));
    REQUIRE(strcmp(record_text(&again), text) == 0);
}

/* With the right hash in front, or nothing more would be read. */
static void read_verdicts(const char *text)
{
    const char *file =
        format("%016llx%s", (unsigned long long)text_hash(0, text, strlen(text)), text);
    struct verdicts_cache cache = {.path = (char *)fuzz_file("verdicts", file, strlen(file))};
    struct verdict items[3] = {0};
    struct verdicts verdicts = {.items = items, .count = COUNT_OF(items)};

    verdicts_load(&cache, &verdicts);
    for (size_t i = 0; i < COUNT_OF(items); i++)
        REQUIRE(strlen(items[i].failure) < sizeof items[i].failure);
    verdicts_clear(&verdicts);
}

void fuzz_one(const char *data, size_t size, const char *text)
{
    struct strings paths = linker_find_in_cache(text, size, "libOpenCL.so.1");

    for (size_t i = 0; i < paths.count; i++)
        REQUIRE(paths.items[i] + strlen(paths.items[i]) <= text + size);
    read_record(data, size);
    read_verdicts(text);
}
