#include "commands.h"

#include "common/console.h"
#include "export.h"
#include "replays.h"
#include "selection.h"

/* The first of the chosen launches that was captured. */
static int export_first(const struct archive *archive, const char *folder)
{
    for (uint64_t place = 1; place <= archive->count; place++) {
        struct launch launch;
        const char *fault = archive_read(archive, place, &launch);

        if (!fault && launch.not_captured) {
            launch_free(&launch);
            continue;
        }
        if (!fault)
            fault = export_launch(archive, &launch, folder);
        if (fault)
            complain(0, "cannot export to %s: %s", folder, fault);
        else
            say("Launch %llu, kernel %s, is in %s. Build it there with: cc main.c -lOpenCL",
                (unsigned long long)launch.number, launch.kernel, folder);
        launch_free(&launch);
        if (fault)
            return EXIT_PROBLEMS;
        if (archive->count > 1)
            say("That is one of %llu launches. --kernel and --launches choose another.",
                (unsigned long long)archive->count);
        return 0;
    }
    return complain(EXIT_PROBLEMS, "%s has no captured launch to export", archive->folder);
}

static int read_request(struct request *request, char **args)
{
    int status = request_read(request, REQUEST_REPLAY, args);

    if (!status && request->export_to &&
        (request->as_json || request->is_profiled || request->output))
        status = usage_error(
            "--export runs nothing, and so goes without --json, --profile and --output");
    if (!status)
        status = replays_refuse_existing(request->output);
    if (!status)
        status = replays_refuse_existing(request->export_to);
    return status;
}

int command_replay(char **args)
{
    static struct summary summary = {.captured_on = "captured", .replayed_on = "replayed"};
    struct request request;
    int status = read_request(&request, args);

    if (status)
        return status;

    struct replay replay = replays_for(&request, "captured", "replayed");
    const char *folder = request.folders.items[0];
    const char *fault = selection_open(&request, folder, &replay.archive, &summary.unexamined);
    if (fault)
        summary.fatal = format("cannot replay %s: %s", folder, fault);
    else if (request.export_to)
        return export_first(&replay.archive, request.export_to);
    else
        replays_run(&replay, 1, replay.archive.count, &summary);
    if (request.output)
        replays_keep_worst(&replay, request.output, &summary);
    return summary_print(&summary, request.as_json);
}
