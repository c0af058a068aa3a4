#include "worker.h"

#include "common/console.h"
#include "common/pool.h"
#include "common/string_list.h"
#include "os_file.h"
#include "os_program.h"
#include "packing.h"
#include "replay_device.h"

#include <stdlib.h>

enum {
    WORD_FOLDER,
    WORD_SCRATCH,
    WORD_FIRST,
    WORD_LAST,
    WORD_SETTINGS,
    WORDS,
};

struct worker worker;

void worker_end_if(const char *fault)
{
    if (!fault)
        return;
    helper_tell(
        (struct probe_message){.kind = PROBE_VERDICT, .number = PACKING_FATAL, .fields = {fault}});
    helper_finish();
}

static bool read_launch_list(void)
{
    struct cause cause;
    size_t size = 0;
    const char *path = format("%s/" PACKING_LAUNCH_LIST, worker.scratch);

    worker.archive.files = keep(os_file_read(path, SIZE_MAX / 2, &size, &cause));
    worker.archive.count = size / sizeof *worker.archive.files;
    return worker.archive.files && worker.place && worker.last <= worker.archive.count;
}

static bool read_words(char **args, void *settings, size_t settings_size)
{
    for (int i = 0; i < WORDS; i++) {
        if (!args[i])
            return false;
    }
    worker.archive.folder = args[WORD_FOLDER];
    worker.scratch = args[WORD_SCRATCH];
    worker.place = strtoull(args[WORD_FIRST], NULL, 10);
    worker.last = strtoull(args[WORD_LAST], NULL, 10);
    return packing_read(args[WORD_SETTINGS], settings, settings_size) && read_launch_list();
}

char **worker_begin(char **args, void *settings, size_t settings_size)
{
    if (!read_words(args, settings, settings_size))
        exit(usage_error("that command is for clshim's own use"));
    os_program_join_streams();
    os_program_crash_quietly();
    return args + WORDS;
}

void worker_tell_step(const char *words)
{
    helper_tell_stage(0, words);
}

struct contents worker_map(const struct memory *memory, const char *name)
{
    struct contents contents;

    worker_end_if(archive_map_memory(&worker.archive, memory, name, &contents));
    return contents;
}

const char *worker_choose_device(const struct launch *launch)
{
    const char *fault = replay_device_choose(launch);

    helper_tell((struct probe_message){.kind = PROBE_DEVICE,
                                       .fields = {replay_device.name, replay_device.platform}});
    return fault;
}

static void tell_launch(const struct launch *launch)
{
    char number[24];
    struct text text = TEXT_IN(number);

    text_add_format(&text, "%llu", (unsigned long long)launch->number);
    helper_tell((struct probe_message){.kind = PROBE_LAUNCH,
                                       .number = (unsigned long)worker.place,
                                       .fields = {launch->kernel, text_string(&text)}});
}

void worker_run(void (*take)(const struct launch *launch))
{
    worker_tell_step("starting the drivers");
    if (!worker.needs_no_device)
        worker_end_if(replay_device_open());
    for (; worker.place <= worker.last; worker.place++) {
        struct launch launch;

        worker_end_if(archive_read(&worker.archive, worker.place, &launch));
        tell_launch(&launch);
        take(&launch);
        launch_free(&launch);
    }
    helper_finish();
}
