#include "loaders.h"

#include "common/files.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/describe.h"
#include "doctor/report/findings.h"

#include <limits.h>

enum {
    /* Loaders without 3.0 or 3.1 are common, and few programs need those. */
    NEWEST_NEEDED = 220
};

static void add_damaged(const struct found_loader *loader)
{
    const char *path = loader->place.path;

    findings_add((struct finding){
        .is_problem = loader->comes_first,
        .code = "loader_damaged",
        .subject = path,
        .cause = loader->damage,
        .remedy = "Reinstall or remove it",
        .command = remedy_move(path, format("%s/off-%s", folder_of(path), loader->name)),
    });
}

static void check_age(const struct found_loader *winner)
{
    struct strings lacks = describe_lacks(&winner->binary, INT_MAX);

    if (!describe_lacks(&winner->binary, NEWEST_NEEDED).count)
        return;

    struct finding finding = {
        .is_problem = true,
        .code = "loader_too_old",
        .subject = winner->binary.path,
        .cause = format("programs get this loader, through %s, and it lacks OpenCL %s",
                        winner->place.why.words, strings_join(&lacks, ", ", SIZE_MAX)),
        .remedy = "Start programs with clshim run",
        .command = remedy_displace(&winner->place, NULL),
    };
    if (finding.command)
        finding.remedy = "Put a newer one in its place";
    findings_add(finding);
}

void loaders_check(const struct found_loaders *loaders, bool is_in_environment)
{
    const struct found_loader *winner = loader_search_winner(loaders, system_loader_name);

    for (size_t i = 0; i < loaders->count; i++) {
        if (loaders->items[i].damage)
            add_damaged(&loaders->items[i]);
    }
    if (!winner) {
        findings_add((struct finding){
            .is_problem = true,
            .code = "no_loader",
            .subject = system_loader_name,
            .cause = "there is none where programs look, so they will not start",
            .remedy = "Start them with clshim run, or install this one",
            .command = remedy_install(NULL),
        });
        return;
    }
    check_age(winner);
    if (system_loader_alias && !is_in_environment && !loader_search_finds_alias())
        findings_add((struct finding){
            .needs_no_action = true,
            .code = "no_short_name",
            .subject = system_loader_alias,
            .cause = "there is none, so the few programs that open that name need clshim run",
        });
}
