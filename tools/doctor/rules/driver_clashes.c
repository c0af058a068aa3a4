#include "driver_clashes.h"

#include "common/remedies/remedy.h"
#include "driver_faults.h"

static const char *what_happens(const struct clash *clash)
{
    if (clash->failure)
        return clash->failure;
    if (clash->loser == clash->driver)
        return "loses a device";
    return format("makes %s lose a device", clash->loser->candidate->name);
}

static const struct tried_driver *spare_in(const struct clash *clash)
{
    if (!clash->partner || !trial_working_devices(&clash->driver->trial))
        return clash->driver;
    if (!trial_working_devices(&clash->partner->trial))
        return clash->partner;
    if (advice_is_makers_own(clash->driver) && !advice_is_makers_own(clash->partner))
        return clash->partner;
    return clash->driver;
}

static void add_clash(const struct situation *situation, const struct clash *clash)
{
    const char *partner = "the drivers before it";

    if (clash->partner)
        partner = clash->partner->candidate->name;

    struct finding finding = {
        .is_problem = true,
        .code = "clash",
        .subject = clash->driver->candidate->name,
        .cause = format("it works alone, but together with %s it %s", partner, what_happens(clash)),
        .remedy = "Use one of them at a time",
        .command = advice_switch_off(situation, spare_in(clash)->candidate),
        .said = clash->said,
    };
    if (clash->isolation_cures && situation->loader_is_foreign) {
        finding.remedy = format("With clshim run --isolate %s they work together, which was tried. "
                                "Otherwise use one at a time",
                                remedy_quote(finding.subject));
    } else if (clash->isolation_cures) {
        finding.remedy = "Load it apart from the others, which was tried and works";
        finding.command = remedy_set("CLSHIM_ISOLATE", finding.subject);
    }
    findings_add(finding);
}

void driver_clashes_check(const struct situation *situation, const struct joint_trials *together)
{
    for (size_t i = 0; i < together->report_count; i++) {
        const struct trial_report *report = &together->reports[i];

        driver_faults_note_company(situation->drivers.items[report->library].candidate,
                                   &report->record);
    }
    for (size_t i = 0; i < together->clash_count; i++)
        add_clash(situation, &together->clashes[i]);
}
