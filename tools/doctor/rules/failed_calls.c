#include "failed_calls.h"

#include "common/remedies/remedy.h"

static struct finding finding_for(const struct run_call *call)
{
    struct finding finding = {
        .code = "call_failed",
        .subject = call->driver,
        .cause = format("%s returned an error", call->function),
        .said = call->notes,
    };

    if (*call->status)
        finding.cause = format("%s returned %s", call->function, call->status);
    if (call->kernel)
        finding.cause = format("%s for the kernel %s", finding.cause, call->kernel);
    if (strcmp(call->driver, "loader") == 0)
        finding.subject = "OpenCL";
    return finding;
}

/* Some programs give up at the first platform without a device, though a later one has some. */
static void offer_to_leave_out(const struct situation *situation, const struct run_call *call,
                               char **argv, struct finding *finding)
{
    const struct tried_driver *driver = tried_drivers_find(&situation->drivers, call->driver);

    if (!driver || driver->trial.device_count ||
        !tried_drivers_working_devices(&situation->drivers))
        return;
    finding->remedy = "That platform has no device, and another has. Leave it out";
    finding->command =
        format("%s run --drivers=%s -- %s", remedy_own_command(),
               remedy_quote(format("-%s", driver->candidate->name)), remedy_command_line(argv));
}

static void add_problem(const struct situation *situation, const struct run_call *call, char **argv)
{
    struct finding finding = finding_for(call);

    finding.is_problem = true;
    offer_to_leave_out(situation, call, argv, &finding);
    findings_add(finding);
}

static bool is_work(const struct run_call *call)
{
    return !run_calls_is_query(call->function) && !run_calls_is_release(call->function);
}

/* Programs ask for what may not be there, so a query counts only as the very last thing they did.
 */
bool failed_calls_check_last(const struct situation *situation, const struct run *run, char **argv)
{
    const struct run_calls *calls = &run->calls;
    bool has_any = false;

    if (!run_monitor_saw_failure(run))
        return false;
    for (size_t i = calls->failure_count; i--;) {
        if (is_work(&calls->failures[i]) && !calls->failures[i].had_work_after) {
            add_problem(situation, &calls->failures[i], argv);
            has_any = true;
        }
    }
    for (size_t i = calls->failure_count; i-- && !has_any;) {
        const struct run_call *call = &calls->failures[i];

        has_any = run_calls_is_query(call->function) && !call->had_call_after;
        if (has_any)
            add_problem(situation, call, argv);
    }
    return has_any;
}

/* Looking for a kind of device that is not there is a query too. */
void failed_calls_check_rest(const struct run *run)
{
    for (size_t i = run->calls.failure_count; i--;) {
        const struct run_call *call = &run->calls.failures[i];
        struct finding finding = finding_for(call);

        finding.needs_no_action =
            run_calls_is_query(call->function) || strcmp(call->status, "CL_DEVICE_NOT_FOUND") == 0;
        if (call->had_work_after)
            finding.remedy = "The program went on after that";
        findings_add(finding);
    }
}
