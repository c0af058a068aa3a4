#include "record.h"

#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "common/system.h"
#include "os_file.h"
#include "os_process.h"
#include "os_program.h"

#include <stdlib.h>

enum {
    TICK_MS = 500,
    MOST_WRITERS = 64,
};

/* An empty folder is made afresh, so that it is private. */
static const char *prepare(const char *folder)
{
    struct cause cause;

    if (os_file_kind(folder) != OS_FILE_MISSING &&
        (os_file_kind(folder) != OS_FILE_FOLDER || !system_remove(folder)))
        return format("%s exists, and is not an empty folder. Name a new one", folder);
    if (!store_prepare(folder, &cause) || !store_prepare_counts(folder, &cause))
        return format("cannot make %s: %s", folder, cause.text);
    return NULL;
}

/* The layer comes first in the list, and so sees the calls as the driver does. */
static const char *layers_with(const char *layer)
{
    const char *others = keep(os_variable("OPENCL_LAYERS"));

    if (!others)
        return layer;
    if (system_uses_pe)
        return format("%s;%s", layer, others);
    return format("%s:%s", layer, others);
}

/* hashcat's cache has no switch, so it gets an empty folder. Other programs keep theirs. */
static const char *cache_folder_for(const char *command)
{
    static unsigned runs;
    struct cause cause;

    if (!strstr(command, "hashcat"))
        return keep(os_variable("XDG_CACHE_HOME"));

    const char *folder = format("%s/cache-%u", scratch_folder(), ++runs);
    os_folder_make_private(folder, &cause);
    return folder;
}

static const char *command_of(const struct request *request)
{
    struct strings words = {0};

    for (char **word = request->operands; *word; word++)
        strings_add(&words, *word);
    return strings_join(&words, " ", SIZE_MAX);
}

static struct child *run(const struct request *request)
{
    struct child_options options = {0};
    struct strings command = {0};

    strings_add(&command, system_own_path());
    strings_add(&command, "run");
    for (size_t i = 0; i < request->run_words.count; i++)
        strings_add(&command, request->run_words.items[i]);
    strings_add(&command, "--");
    for (char **word = request->operands; *word; word++)
        strings_add(&command, *word);
    strings_add(&command, NULL);
    if (request->as_json)
        options.output = CHILD_OUTPUT_TO_STDERR;
    return child_start(command.items, &options);
}

/* A client that caches its programs makes them from binaries, which run on no other driver. */
static struct child *start(const struct request *request, const char *layer, const char *folder)
{
    struct {
        const char *name, *value;
    } variables[] = {
        {"OPENCL_LAYERS", layers_with(layer)},
        {STORE_FOLDER_VARIABLE, real_path(folder)},
        {STORE_KERNEL_VARIABLE, request->kernel},
        {STORE_LAUNCHES_VARIABLE, request->launches},
        {STORE_LIMIT_VARIABLE, request->limit},
        {"PYOPENCL_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
        {"CCACHE", "0"},                 /* tinygrad's */
        {"DISABLE_COMPILER_CACHE", "1"}, /* the same in its older versions */
        {"XDG_CACHE_HOME", cache_folder_for(command_of(request))},
    };
    const char *own_values[COUNT_OF(variables)];

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        own_values[i] = keep(os_variable(variables[i].name));
        os_program_set(variables[i].name, variables[i].value);
    }

    struct child *child = run(request);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        os_program_set(variables[i].name, own_values[i]);
    return child;
}

static uint64_t count_on(const char *folder, uint64_t count)
{
    while (store_has(folder, store_name_of_launch(count + 1).text))
        count++;
    return count;
}

/* Returns how many launches the folder has by then. */
static uint64_t wait_for(struct child *child, const char *folder, struct ending *ending)
{
    uint64_t shown = 0;

    while (!(*ending = child_wait(child, TICK_MS)).is_over) {
        uint64_t count = count_on(folder, shown);
        char line[64];
        struct text text = TEXT_IN(line);

        text_add_format(&text, "captured %llu", (unsigned long long)count);
        if (count != shown)
            show_progress(text_string(&text));
        shown = count;
    }
    if (shown)
        show_progress("");
    return count_on(folder, shown);
}

/* A process may have ended between making a launch's file and writing it. */
static void fill_empty_launches(const char *folder, uint64_t count)
{
    static const char listing[] =
        "{\"kernel\": \"\", \"not_captured\": \"its process ended while it was being stored\"}";

    for (uint64_t i = 0; i < count && i < MOST_WRITERS; i++) {
        struct store_name name = store_name_of_launch(count - i);
        struct cause cause;
        size_t size = 0;
        char *text = os_file_read(format("%s/%s", folder, name.text), 1, &size, &cause);

        if (text && !size)
            store_replace(folder, name.text, listing, &cause);
        free(text);
    }
}

static void tell_of_lost_launches(const char *folder, uint64_t stored)
{
    uint64_t counts[STORE_COUNT_KINDS];

    store_read_counts(folder, counts);

    uint64_t explained = stored + counts[STORE_NO_ROOM];
    if (counts[STORE_CHOSEN] > explained)
        complain(0,
                 "%llu chosen launches are missing from %s: their files were moved or removed, or "
                 "their process ended while their inputs were being read",
                 (unsigned long long)(counts[STORE_CHOSEN] - explained), folder);
}

const char *record_program(const struct request *request, const char *folder, struct ending *ending)
{
    const char *layer = own_file(system_capture_places, COUNT_OF(system_capture_places));
    struct cause cause;

    if (!layer)
        return "the capture layer that belongs with this command is missing. Reinstall clshim";
    if (!system_find_program(request->operands[0]))
        return format("cannot run %s: there is no such program", request->operands[0]);

    const char *fault = prepare(folder);
    if (fault)
        return fault;

    uint64_t count = wait_for(start(request, layer, folder), folder, ending);
    fill_empty_launches(folder, count);
    tell_of_lost_launches(folder, count);

    /* On a full disk the first manifest stays, and the launches can be read all the same. */
    if (!store_finish(folder, command_of(request), count, &cause))
        complain(0, "cannot note the command in %s: %s", folder, cause.text);
    return NULL;
}
