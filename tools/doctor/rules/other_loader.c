#include "other_loader.h"

#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/pool.h"
#include "os_process.h"
#include "os_program.h"

/* Takes from `list` one item for each of `others` that is the same. */
static struct strings without(const struct strings *list, const struct strings *others)
{
    struct strings rest = {0}, left = {0};

    for (size_t i = 0; i < others->count; i++)
        strings_add(&left, others->items[i]);
    for (size_t i = 0; i < list->count; i++) {
        size_t k = 0;

        while (k < left.count && strcmp(left.items[k], list->items[i]) != 0)
            k++;
        if (k < left.count)
            left.items[k] = left.items[--left.count];
        else
            strings_add(&rest, list->items[i]);
    }
    return rest;
}

static void note_odd_files(const struct tried_drivers *patients, const struct strings *lacked)
{
    for (size_t i = 0; i < patients->count; i++) {
        const struct tried_driver *patient = &patients->items[i];

        if (!patient->candidate->is_odd || !patient->trial.platforms.count ||
            !strings_have(lacked, patient->trial.platforms.items[0]))
            continue;
        findings_add((struct finding){
            .code = "odd_registration",
            .subject = patient->candidate->source,
            .cause = "other loaders cannot use it as it is written: with a Windows line ending, a "
                     "blank, a comment or a name that the system does not find",
            .remedy = format("Write %s in it, and nothing else", patient->file),
        });
    }
}

static void report_lacked(const char *path, const struct trial *theirs, const struct strings *ours,
                          const struct tried_drivers *patients)
{
    struct strings lacked = without(ours, &theirs->platforms);
    bool is_blind = !theirs->platforms.count;

    /* A driver that has been found to crash will crash any loader. */
    if (theirs->failure ? findings_have_problems() : !lacked.count)
        return;
    if (!theirs->failure)
        note_odd_files(patients, &lacked);
    findings_add((struct finding){
        .is_problem = theirs->failure || is_blind,
        .code = theirs->failure ? "loader_fails" : "loader_sees_less",
        .subject = path,
        .cause = theirs->failure ? format("programs get this loader, and it %s", theirs->failure)
                                 : format("programs get this loader, and it does not list %s",
                                          strings_join(&lacked, ", ", 8)),
        .remedy = "Start them with clshim run, or see clshim install. Only then do clshim's "
                  "settings apply",
        .said = theirs->failure ? theirs->said : (struct strings){0},
    });
}

/* A wheel's loader finds its drivers through the RPATH of the extension that uses it. */
static void ask(struct trial *trial, const char *path)
{
    static struct candidate loader;
    const char *earlier = keep(os_variable("LD_LIBRARY_PATH")), *folder = folder_of(path);

    loader = (struct candidate){.library = (char *)path, .source = (char *)path};
    if (text_ends_with(folder, ".libs"))
        os_program_set("LD_LIBRARY_PATH", earlier ? format("%s:%s", folder, earlier) : folder);
    trial_run(trial, "loader", &loader, 1);
    os_program_set("LD_LIBRARY_PATH", earlier);
}

void other_loader_check(const char *path, const struct tried_drivers *patients)
{
    struct trial theirs = {.name = "the loader"};
    struct strings ours = {0}, useful = {0};
    struct binary binary;

    if (!path || binary_open(&binary, path) || binary.is_clshim)
        return;
    ask(&theirs, path);
    fact_strings(facts_root(), "winners_platforms", &theirs.platforms);
    for (size_t i = 0; i < patients->count; i++) {
        const struct trial *trial = &patients->items[i].trial;

        for (size_t k = 0; k < trial->platforms.count; k++) {
            strings_add(&ours, trial->platforms.items[k]);
            if (trial->working)
                strings_add(&useful, trial->platforms.items[k]);
        }
    }
    report_lacked(path, &theirs, &useful, patients);

    struct strings extra = without(&theirs.platforms, &ours);
    if (extra.count)
        findings_add((struct finding){
            .code = "loader_sees_more",
            .subject = path,
            .cause = format("programs get this loader, and it also lists %s, which clshim does not",
                            strings_join(&extra, ", ", 8)),
            .remedy = "It takes no notice of clshim's settings, and may list a driver twice",
        });
}
