#include "loaders.h"

#include "api.h"
#include "command/drivers/usual.h"
#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/findings.h"

enum {
    /* Loaders without 3.0 or 3.1 are common, and few programs need those. */
    NEWEST_NEEDED = 220
};

static bool lacks_function(const struct binary *loader, size_t slot)
{
    return !api_functions[slot].is_extension &&
           !strings_have(&loader->exports, api_functions[slot].name);
}

static bool is_too_old(const struct binary *loader)
{
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        if (api_functions[slot].version <= NEWEST_NEEDED && lacks_function(loader, slot))
            return true;
    }
    return false;
}

struct fact *doctor_describe_loader(const struct binary *loader, const char *why,
                                    struct strings *lacks)
{
    struct fact *fact = fact_append(facts_root(), "loaders");

    *lacks = (struct strings){0};
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        const char *version = format("%d.%d", api_functions[slot].version / 100,
                                     api_functions[slot].version % 100 / 10);

        if (lacks_function(loader, slot) && !strings_have(lacks, version))
            strings_add(lacks, version);
    }
    fact_text(fact, "path", loader->path);
    fact_text(fact, "found_through", why);
    fact_text(fact, "maker", loader->maker);
    fact_text(fact, "architecture", binary_architecture(loader));
    fact_strings(fact, "lacks", lacks);
    fact_flag(fact, "wins", false);
    return fact;
}

struct survey {
    struct binary winner;
    struct place place; /* the winner's */
    struct strings lacks, seen;
};

/* Programs that open the loader themselves may ask by another name, and get another file. */
static void survey_name(struct survey *survey, const char *name, bool is_usual)
{
    struct places places = {0}, systems = lookup_library(name, NULL);
    const struct environment *environment = usual_environment();
    bool has_winner = false;

    if (is_usual && environment->loader)
        places_add(&places, environment->loader,
                   (struct reason){PLACE_RPATH, format("the %s environment", environment->kind)});
    for (size_t i = 0; i < systems.count; i++)
        places_add(&places, systems.items[i].path, systems.items[i].why);
    for (size_t i = 0; i < places.count; i++) {
        const char *path = places.items[i].path, *why = places.items[i].why.words;
        struct binary loader;
        struct strings lacks;
        const char *damage = binary_open(&loader, path);
        bool fits = !damage && binary_fits(&loader, own_binary()), wins = fits && !has_winner;

        if (damage)
            findings_add((struct finding){
                .is_problem = !has_winner,
                .code = "loader_damaged",
                .subject = path,
                .cause = damage,
                .remedy = "Reinstall or remove it",
                .command = remedy_move(path, format("%s/off-%s", folder_of(path), name)),
            });
        has_winner |= fits;
        if (damage || strings_have(&survey->seen, real_path(path)))
            continue;
        strings_add(&survey->seen, real_path(path));

        struct fact *fact = doctor_describe_loader(
            &loader, is_usual ? why : format("%s, for programs that open %s", why, name), &lacks);
        fact_flag(fact, "wins", wins);
        if (wins && is_usual) {
            survey->winner = loader;
            survey->place = places.items[i];
            survey->lacks = lacks;
        }
    }
}

const char *doctor_loaders(void)
{
    struct survey survey = {0};

    survey_name(&survey, system_loader_name, true);
    if (system_loader_alias)
        survey_name(&survey, system_loader_alias, false);
    if (system_loader_alias && survey.place.path && !usual_environment()->loader &&
        !lookup_library(system_loader_alias, NULL).count)
        findings_add((struct finding){
            .code = "no_short_name",
            .subject = system_loader_alias,
            .cause = "there is none, so the few programs that open that name need clshim run",
        });
    if (!survey.place.path) {
        findings_add((struct finding){
            .is_problem = true,
            .code = "no_loader",
            .subject = system_loader_name,
            .cause = "there is none where programs look, so they will not start",
            .remedy = "Start them with clshim run, or install this one",
            .command = remedy_install(NULL),
        });
    } else if (is_too_old(&survey.winner)) {
        const char *command = remedy_displace(&survey.place, NULL);

        findings_add((struct finding){
            .is_problem = true,
            .code = "loader_too_old",
            .subject = survey.winner.path,
            .cause = format("programs get this loader, through %s, and it lacks OpenCL %s",
                            survey.place.why.words, strings_join(&survey.lacks, ", ", SIZE_MAX)),
            .remedy = command ? "Put a newer one in its place" : "Start programs with clshim run",
            .command = command,
        });
    }
    return survey.place.path;
}
