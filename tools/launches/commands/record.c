#include "record.h"

#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_file.h"
#include "os_process.h"
#include "os_program.h"

enum {
    TICK_MS = 500
};

/* An empty folder is made afresh, so that it is private. */
static const char *prepare(const char *folder)
{
    struct cause cause;

    if (os_file_kind(folder) != OS_FILE_MISSING &&
        (os_file_kind(folder) != OS_FILE_FOLDER || !system_remove(folder)))
        return format("%s exists, and is not an empty folder. Name a new one", folder);
    return store_prepare(folder, &cause) ? NULL : format("cannot make %s: %s", folder, cause.text);
}

/* The layer comes first in the list, and so sees the calls as the driver does. A client that caches
 * its programs makes them from binaries, which run on no other driver. */
static struct child *start(const struct request *request, const char *layer, const char *folder)
{
    const char *layers = keep(os_variable("OPENCL_LAYERS"));
    const char *variables[][2] = {
        {"OPENCL_LAYERS",
         layers ? format("%s%s%s", layer, system_uses_pe ? ";" : ":", layers) : layer},
        {STORE_FOLDER_VARIABLE, real_path(folder)},
        {STORE_KERNEL_VARIABLE, request->kernel},
        {STORE_LAUNCHES_VARIABLE, request->launches},
        {STORE_LIMIT_VARIABLE, request->limit},
        {"PYOPENCL_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
    };
    struct strings command = {0};

    strings_add(&command, system_own_path());
    strings_add(&command, "run");
    for (size_t i = 0; i < request->run_words.count; i++)
        strings_add(&command, request->run_words.items[i]);
    strings_add(&command, "--");
    for (char **word = request->operands; *word; word++)
        strings_add(&command, *word);
    strings_add(&command, NULL);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        os_program_set(variables[i][0], variables[i][1]);

    struct child_options options = {0};
    if (request->as_json)
        options.output = CHILD_OUTPUT_TO_STDERR;

    struct child *child = child_start(command.items, &options);
    os_program_set("OPENCL_LAYERS", layers);
    return child;
}

static uint64_t count_on(const char *folder, uint64_t count)
{
    while (store_has(folder, store_name_of_launch(count + 1).text))
        count++;
    return count;
}

const char *record_program(const struct request *request, const char *folder, struct ending *ending)
{
    const char *layer = own_file(system_capture_places, COUNT_OF(system_capture_places));
    struct strings words = {0};
    struct cause cause;
    uint64_t count = 0;

    if (!layer)
        return "the capture layer that belongs with this command is missing. Reinstall clshim";
    if (!system_find_program(request->operands[0]))
        return format("cannot run %s: there is no such program", request->operands[0]);

    const char *fault = prepare(folder);
    if (fault)
        return fault;

    struct child *child = start(request, layer, folder);
    for (uint64_t shown = 0; !(*ending = child_wait(child, TICK_MS)).is_over; shown = count) {
        char line[64];
        struct text text = TEXT_IN(line);

        count = count_on(folder, count);
        text_add_format(&text, "captured %llu", (unsigned long long)count);
        if (count != shown)
            show_progress(text_string(&text));
    }
    if (count)
        show_progress("");
    for (char **word = request->operands; *word; word++)
        strings_add(&words, *word);
    if (!store_finish(folder, strings_join(&words, " ", SIZE_MAX), count_on(folder, count), &cause))
        return format("cannot write to %s: %s", folder, cause.text);
    return NULL;
}
