#include "program_ending.h"

#include "common/remedies/remedy.h"
#include "os_path.h"

enum {
    SIGNAL_STATUS =
        128 /* is added to a signal's number, also by a shell that waits for the program */
};

/* The signal that ended it, as the watcher saw it; or NULL. */
static const struct run_fault *fatal_fault(const struct run *run)
{
    if (run->has_hung || !run->fault.signal_number ||
        run->ending.status != SIGNAL_STATUS + run->fault.signal_number)
        return NULL;
    return &run->fault;
}

static bool has_crashed(const struct run *run)
{
    return !run->has_hung && (run->ending.has_crashed || fatal_fault(run));
}

/* The call that it ended in, or was waiting in while a driver's thread crashed; or NULL. */
static const struct run_call *last_call(const struct run *run)
{
    const struct run_fault *fault = fatal_fault(run);

    if (fault && !fault->driver)
        return NULL;
    if (fault && run_calls_of_thread(&run->calls, fault->tid))
        return run_calls_of_thread(&run->calls, fault->tid);
    if (!run->calls.open_count)
        return NULL;
    return &run->calls.open[run->calls.open_count - 1];
}

bool program_ending_is_in_opencl(const struct run *run)
{
    const struct run_fault *fault = fatal_fault(run);

    if (fault)
        return fault->driver && !fault->is_in_program;
    return run->is_starting || run->calls.open_count;
}

static bool may_run_kernels(const struct run_call *call)
{
    return call && list_matches("clEnqueue*, clFinish, clFlush, clWaitForEvents", call->function);
}

/* A kernel's code is generated, or lies in a file that the driver has made, and that is no library.
 */
static bool may_be_in_kernel(const struct run *run)
{
    const struct run_fault *fault = fatal_fault(run);

    if (run->is_starting || !program_ending_is_in_opencl(run))
        return false;
    if (!fault)
        return may_run_kernels(last_call(run));
    return !list_matches("lib*, ld-*", os_path_name(fault->code));
}

/* The kernels that may have been running, without repeats. */
static struct strings running_kernels(const struct run *run)
{
    const struct run_call *call = last_call(run);
    const struct run_fault *fault = fatal_fault(run);
    struct strings names = {0};

    if (!may_be_in_kernel(run))
        return names;
    for (size_t i = 0; i < run->calls.launch_count; i++) {
        if (!strings_have(&names, run->calls.launches[i].kernel))
            strings_add(&names, run->calls.launches[i].kernel);
    }
    if (may_run_kernels(call) && call->kernel && !strings_have(&names, call->kernel))
        strings_add(&names, call->kernel);
    for (size_t i = 0; fault && i < names.count; i++) {
        if (text_starts_with(os_path_name(fault->code), format("%s.so", names.items[i])))
            return (struct strings){&names.items[i], 1};
    }
    return names;
}

static const char *where_it_was(const struct run *run)
{
    const struct run_call *call = last_call(run);
    const struct run_fault *fault = fatal_fault(run);

    if (run->is_starting && run->step.kind == REPORT_ASKING)
        return format("while %s listed its %s", run->step.what, run->step.cause);
    if (run->is_starting)
        return format("while loading %s", run->step.what);
    if (call && call->kernel)
        return format("in %s of %s, a call to %s", call->function, call->kernel, call->driver);
    if (call)
        return format("in %s, a call to %s", call->function, call->driver);
    if (fault && fault->driver)
        return format("in a thread of %s", fault->driver);
    if (fault && *fault->code)
        return format("outside any OpenCL call, in %s", fault->code);
    return "outside any OpenCL call";
}

/* The driver that it ended in, if that was isolated; or NULL. */
static const struct tried_driver *isolated_culprit(const struct situation *situation,
                                                   const struct run *run)
{
    const char *name = NULL;

    if (!program_ending_is_in_opencl(run))
        return NULL;
    if (run->is_starting)
        name = run->step.what;
    else if (last_call(run))
        name = last_call(run)->driver;
    else
        name = run->fault.driver;

    const struct tried_driver *driver = tried_drivers_find(&situation->drivers, name);
    for (size_t i = 0; driver && i < run->report_count; i++) {
        const struct report *report = &run->reports[i];

        if (report->kind == REPORT_ISOLATED &&
            tried_drivers_find(&situation->drivers, report->what) == driver)
            return driver;
    }
    return NULL;
}

static void name_kernels(const struct strings *kernels, struct finding *finding)
{
    if (kernels->count == 1)
        finding->cause = format("%s, while the kernel %s ran", finding->cause, kernels->items[0]);
    else if (kernels->count)
        finding->cause = format("%s, while one of the kernels %s ran", finding->cause,
                                strings_join(kernels, ", ", 6));
}

static void advise_on_crash(const struct situation *situation, const struct run *run, char **argv,
                            struct finding *finding)
{
    const struct tried_driver *isolated = isolated_culprit(situation, run);
    const char *program = remedy_command_line(argv);

    if (running_kernels(run).count) {
        finding->remedy =
            "A kernel that reads or writes outside its buffers does that. To find where";
        finding->command = format("%s check -- %s", remedy_own_command(), program);
        if (isolated)
            finding->remedy = format(
                "The driver was isolated, which CLSHIM_ISOLATE=off turns off. %s", finding->remedy);
    } else if (isolated) {
        finding->remedy =
            format("%s was isolated, which a driver may not stand. Try it with isolation off",
                   isolated->candidate->name);
        finding->command = format("%s run --isolate off -- %s", remedy_own_command(), program);
    } else if (!program_ending_is_in_opencl(run)) {
        finding->remedy = "A debugger will show where";
    }
}

bool program_ending_check(const struct situation *situation, const struct run *run,
                          const struct run_request *request)
{
    struct strings kernels = running_kernels(run);
    struct finding finding = {
        .is_problem = true,
        .code = "program_ended",
        .subject = request->argv[0],
        .cause = format("it %s %s", run->ending.words, where_it_was(run)),
        .said = run->calls.messages,
    };

    if (last_call(run) && last_call(run)->notes.count)
        finding.said = last_call(run)->notes;
    if (run->has_hung) {
        finding.code = "program_hung";
        finding.cause =
            format("it was ended after %u s %s", request->limit_ms / 1000, where_it_was(run));
        finding.remedy = "If that is only slow, allow more seconds in CLSHIM_PROBE_TIMEOUT";
    } else if (has_crashed(run)) {
        finding.code = "program_crashed";
        advise_on_crash(situation, run, request->argv, &finding);
    } else if (!run->ending.status || !program_ending_is_in_opencl(run)) {
        return false;
    }
    name_kernels(&kernels, &finding);
    findings_add(finding);
    return true;
}

void program_ending_check_status(const struct run *run, const char *name)
{
    struct finding finding = {
        .is_problem = run_monitor_saw_failure(run),
        .needs_no_action = true,
        .code = "program_ended",
        .subject = name,
        .cause = format("it %s outside any OpenCL call", run->ending.words),
        .said = run->calls.messages,
    };

    if (!run->ending.status)
        return;
    if (finding.is_problem && findings_problem_count())
        finding.remedy = "The other problems may be why";
    else if (finding.is_problem && run->has_started)
        finding.remedy = "The cause is unknown: it did not end on a call that failed. What it "
                         "printed may say more, and --try runs it again with changes";
    else if (finding.is_problem)
        finding.remedy = "The cause is unknown. What it printed may say more";
    if (finding.is_problem && run->watch_gave_up)
        finding.remedy =
            format("%s. Its system calls were watched for only part of its run", finding.remedy);
    findings_add(finding);
}

/* On Windows nothing watches, and the program's imports tell whether our loader could come first.
 */
static const struct found_loader *loader_out_of_reach(const struct run *run,
                                                      const struct dependencies *file)
{
    const struct found_loader *loader = dependencies_loader(file);

    if (!loader || loader->binary.is_clshim || run->was_watched || !loader->binary.is_pe)
        return NULL;
    if (loader->place.why.kind != PLACE_BUNDLED && text_equal_any_case(loader->name, "OpenCL.dll"))
        return NULL;
    return loader;
}

void program_ending_check_silence(const struct run *run, const char *name,
                                  const struct dependencies *file)
{
    const struct found_loader *own = loader_out_of_reach(run, file);
    struct finding finding = {.is_problem = true, .code = "never_loaded", .subject = name};

    if (own) {
        finding.cause = format("it never loaded clshim, since %s supplies its OpenCL functions",
                               own->place.path);
        finding.remedy = "Replace that loader";
        finding.command = remedy_displace(&own->place, &file->files[0].link->binary);
    } else if (run->other_loader && (run->read_registrations || !run->had_our_loader)) {
        finding.cause =
            format("its calls were not seen, since it never loaded clshim for them: it used %s",
                   run->other_loader);
        finding.remedy = "It empties its environment, has raised privileges or opens that file by "
                         "its path. Examine the program that it starts, or use --pid";
    } else if (run->had_our_loader && run->read_registrations) {
        finding.code = "could_not_report";
        finding.cause = "it called this loader, which could not report: the program closed the "
                        "descriptor that it was given, or dropped clshim's variables";
        finding.remedy = "Keep it in the foreground, or use --pid";
    } else if (run->was_watched && !run->had_our_loader) {
        finding.cause = "it never loaded clshim, so no call of its could be seen";
        finding.remedy = "It is linked statically, is of another architecture, empties its "
                         "environment or has raised privileges. Or it could not start";
    } else {
        finding.is_problem = false;
        finding.code = "opencl_not_started";
        finding.cause = "it made no OpenCL call through this loader";
    }
    findings_add(finding);
}
