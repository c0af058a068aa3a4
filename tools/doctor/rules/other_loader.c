#include "other_loader.h"

#include "doctor/report/facts.h"

#define USE_CLSHIM                                                                                 \
    "Start them with clshim run, or see clshim install. Only then do clshim's settings apply"

static size_t count_named(const struct trial *trial, const char *name)
{
    size_t count = 0;

    for (size_t i = 0; i < trial->platform_count; i++)
        count += strcmp(trial->platforms[i].name, name) == 0;
    return count;
}

static void add_odd_file(const struct tried_driver *driver)
{
    findings_add((struct finding){
        .code = "odd_registration",
        .subject = driver->candidate->source,
        .cause = "other loaders cannot use it as it is written: with a Windows line ending, a "
                 "blank, a comment or a name that the system does not find",
        .remedy = format("Write %s in it, and nothing else", driver->file),
    });
}

/* An environment's loader lists its own drivers, and another CPU driver is no loss. */
static void check_lacked(const struct situation *situation, const char *path,
                         const struct trial *theirs)
{
    struct strings lacked = {0};
    bool is_a_loss = false;

    for (size_t i = 0; i < situation->drivers.count; i++) {
        const struct tried_driver *driver = &situation->drivers.items[i];

        for (size_t k = 0;
             k < driver->trial.platform_count && trial_working_devices(&driver->trial); k++) {
            if (count_named(theirs, driver->trial.platforms[k].name))
                continue;
            strings_add(&lacked, driver->trial.platforms[k].name);
            is_a_loss |= trial_has_gpu(&driver->trial) || !driver->candidate->is_extra;
            if (driver->candidate->is_odd)
                add_odd_file(driver);
        }
    }
    if (lacked.count)
        findings_add((struct finding){
            .is_problem = !theirs->platform_count,
            .needs_no_action = !is_a_loss,
            .code = "loader_sees_less",
            .subject = path,
            .cause = format("programs get this loader, and it does not list %s",
                            strings_join(&lacked, ", ", 8)),
            .remedy = USE_CLSHIM,
        });
}

static void check_extra(const struct situation *situation, const char *path,
                        const struct trial *theirs)
{
    struct strings extra = {0};

    for (size_t i = 0; i < theirs->platform_count; i++) {
        const char *name = theirs->platforms[i].name;
        size_t ours = 0;

        for (size_t k = 0; k < situation->drivers.count; k++)
            ours += count_named(&situation->drivers.items[k].trial, name);
        if (count_named(theirs, name) > ours && !strings_have(&extra, name))
            strings_add(&extra, name);
    }
    if (extra.count)
        findings_add((struct finding){
            .code = "loader_sees_more",
            .subject = path,
            .cause = format("programs get this loader, and it also lists %s, which clshim does not",
                            strings_join(&extra, ", ", 8)),
            .remedy = "It takes no notice of clshim's settings, and may list a driver twice",
        });
}

void other_loader_check(const struct situation *situation, const char *path,
                        const struct trial *theirs)
{
    struct strings names = {0};

    for (size_t i = 0; i < theirs->platform_count; i++)
        strings_add(&names, theirs->platforms[i].name);
    fact_strings(facts_root(), "winners_platforms", &names);
    check_extra(situation, path, theirs);
    if (!theirs->failure) {
        check_lacked(situation, path, theirs);
        return;
    }

    /* A driver that has been found to crash will crash any loader. */
    if (!findings_problem_count())
        findings_add((struct finding){
            .is_problem = true,
            .code = "loader_fails",
            .subject = path,
            .cause = format("programs get this loader, and it %s", theirs->failure),
            .remedy = USE_CLSHIM,
            .said = theirs->said,
        });
}
