#include "driver_clashes.h"

#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "isolation/isolation.h"

#include <stdlib.h>

struct company {
    const struct tried_driver **members;
    size_t count;
};

struct outcome {
    const char *failure; /* NULL if all went well */
    struct strings said;
};

/* With `isolates_last`, the last is loaded apart. */
static struct outcome try_together(struct company company, bool fills_facts, bool isolates_last)
{
    struct candidate *drivers = must(calloc(company.count + 1, sizeof *drivers));
    struct share *shares = must(calloc(company.count + 1, sizeof *shares));
    struct trial trial = {.name = "all drivers", .shares = shares};

    if (company.count < 2)
        return (struct outcome){0};
    for (size_t i = 0; i < company.count; i++) {
        drivers[i] = *company.members[i]->candidate;
        shares[i].fact = fills_facts ? company.members[i]->trial.fact : NULL;
    }
    if (isolates_last)
        drivers[company.count - 1].wish = WISH_ASKED;
    trial_run(&trial, "together", drivers, company.count);
    for (size_t i = 0; i < company.count && !trial.failure; i++) {
        if (!shares[i].is_set_aside && shares[i].devices < company.members[i]->trial.devices)
            trial.failure = i + 1 == company.count
                                ? "loses a device"
                                : format("makes %s lose a device", drivers[i].name);
    }
    return (struct outcome){trial.failure, trial.said};
}

static const char *partner_of_last(struct company company)
{
    for (size_t i = 0; i + 1 < company.count; i++) {
        const struct tried_driver *pair[] = {company.members[i],
                                             company.members[company.count - 1]};

        if (try_together((struct company){pair, COUNT_OF(pair)}, false, false).failure)
            return pair[0]->candidate->name;
    }
    return "the drivers before it";
}

/* The last of the company breaks the rest. */
static void add_clash(struct company company, struct outcome outcome)
{
    const struct tried_driver *last = company.members[company.count - 1];
    struct finding finding = {
        .is_problem = true,
        .code = "clash",
        .subject = last->candidate->name,
        .cause = format("it works alone, but together with %s it %s", partner_of_last(company),
                        outcome.failure),
        .remedy = "Use one of them at a time",
        .command = last->switch_off,
        .said = outcome.said,
    };

    if (last->candidate->wish == WISH_AUTO && isolation_is_possible() &&
        !try_together(company, false, true).failure) {
        finding.remedy = "Load it apart from the others, which was tried and works";
        finding.command = remedy_set("CLSHIM_ISOLATE", last->candidate->name);
    }
    findings_add(finding);
}

/* Adds the drivers one at a time, so as to name the one that breaks the rest, and its partner. */
static void find_clashes(struct company all)
{
    struct company sound = {must(calloc(all.count, sizeof(void *))), 0};

    for (size_t i = 0; i < all.count; i++) {
        sound.members[sound.count++] = all.members[i];

        struct outcome outcome = try_together(sound, false, false);
        if (outcome.failure) {
            add_clash(sound, outcome);
            sound.count--;
        }
    }
}

void driver_clashes_check(const struct tried_drivers *patients)
{
    struct company company = {must(calloc(patients->count + 1, sizeof(void *))), 0};

    for (size_t i = 0; i < patients->count; i++) {
        if (!patients->items[i].trial.failure && !patients->items[i].trial.was_refused)
            company.members[company.count++] = &patients->items[i];
    }
    if (company.count > 1 && try_together(company, true, false).failure)
        find_clashes(company);
}
