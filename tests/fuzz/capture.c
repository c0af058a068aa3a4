/* A capture's manifest and launches. */
#include "fuzz.h"
#include "launches/format/archive.h"

static void check_name(const char *name)
{
    REQUIRE(*name != '/' && !strstr(name, "..") && !strchr(name, '\\'));
}

static void check_launch(const struct launch *launch)
{
    REQUIRE(launch->dimensions >= 1 && launch->dimensions <= 3);
    for (size_t i = 0; i < launch->unit_count; i++) {
        for (size_t k = 0; k < launch->units[i].file_count; k++)
            check_name(launch->units[i].files[k].name);
    }
    for (size_t i = 0; i < launch->memory_count; i++) {
        check_name(launch->memory[i].before);
        if (launch->is_finished)
            check_name(launch->memory[i].after);
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct argument *argument = &launch->arguments[i];

        if (argument->kind != ARGUMENT_MEMORY)
            continue;
        REQUIRE(argument->memory < launch->memory_count);

        size_t size = launch->memory[argument->memory].size;
        REQUIRE(argument->offset <= size && argument->size <= size - argument->offset);
    }
}

void fuzz_one(const char *data, size_t size, const char *text)
{
    struct launch launch;
    uint64_t count;

    (void)text;
    (void)archive_parse_manifest(data, size, &count);
    if (!launch_parse(&launch, data, size) && !launch.not_captured)
        check_launch(&launch);
    launch_free(&launch);
}
