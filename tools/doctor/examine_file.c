#include "examine_file.h"

#include "common/binaries/lookup.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/findings.h"
#include "doctor/rules/driver_needs.h"
#include "doctor/rules/loaders.h"
#include "origin.h"
#include "os_file.h"
#include "os_path.h"

#include <stdlib.h>

enum {
    MOST_FILES = 2048
};

struct found_loader {
    const char *name; /* that it was asked for by */
    const struct binary *binary;
    struct place place;
};

struct walk {
    const struct chain *files[MOST_FILES]; /* breadth first, as they would be loaded */
    const char *asked_as[MOST_FILES];
    size_t count;
    struct strings names;
    struct found_loader loaders[MOST_FILES];
    size_t loader_count;
};

static const char *needed_by(const struct chain *user)
{
    return user->parent ? format(" (through %s)", os_path_name(user->binary.path)) : "";
}

static void report_absent(const struct walk *walk, const struct chain *user, const char *name,
                          const struct binary *misfit)
{
    const struct binary *root = &walk->files[0]->binary;
    bool is_loader = origin_is_loader_name(name), is_foreign = root->is_pe != system_uses_pe;

    if (misfit->path)
        findings_add((struct finding){
            .is_problem = true,
            .code = "wrong_architecture",
            .subject = root->path,
            .cause = format("it is %s and needs %s%s, but %s is %s", binary_architecture(root),
                            name, needed_by(user), misfit->path, binary_architecture(misfit)),
            .remedy = format("Install the %u-bit %s, or use a %u-bit build of this file",
                             root->bits, name, misfit->bits),
        });
    else if (is_foreign)
        findings_add((struct finding){
            .code = "not_checked",
            .subject = name,
            .cause = "it is not beside the file, so Windows must supply it",
            .remedy = "Run clshim doctor there to check",
        });
    else
        findings_add((struct finding){
            .is_problem = true,
            .code = is_loader ? "no_loader" : "dependency_missing",
            .subject = root->path,
            .cause = format("it needs %s%s, which was not found", name, needed_by(user)),
            .remedy = is_loader ? "Run clshim install, or start it with clshim run"
                                : "Reinstall what supplied that file, or rebuild against "
                                  "the version that is installed now",
        });
}

/* Every loader on the way is described, since one that is passed over is often the one expected. */
static void resolve(struct walk *walk, const struct chain *user, const char *name)
{
    struct places places = lookup_library(name, user);
    bool is_loader = origin_is_loader_name(name), is_found = false;
    struct binary misfit = {0};

    for (size_t i = 0; i < places.count && (is_loader || !is_found); i++) {
        struct chain *link = must(calloc(1, sizeof *link));
        const char *damage = binary_open(&link->binary, places.items[i].path);
        bool fits = !damage && binary_fits(&link->binary, &user->binary);
        struct strings lacks = {0};

        if (damage && !is_found) {
            findings_add((struct finding){
                .is_problem = true,
                .code = "dependency_damaged",
                .subject = places.items[i].path,
                .cause = damage,
                .remedy = "Reinstall it",
            });
            return;
        }
        if (is_loader && !damage)
            fact_flag(doctor_describe_loader(&link->binary, places.items[i].why.words, &lacks),
                      "wins", fits && !is_found);
        if (!damage && !fits && !misfit.path)
            misfit = link->binary;
        if (!fits || is_found)
            continue;
        is_found = true;
        link->parent = user;
        walk->asked_as[walk->count] = name;
        walk->files[walk->count++] = link;
        if (is_loader)
            walk->loaders[walk->loader_count++] = (struct found_loader){
                .name = name, .binary = &link->binary, .place = places.items[i]};
    }
    if (!is_found)
        report_absent(walk, user, name, &misfit);
}

/* An ELF library without version nodes satisfies any version, with a warning. */
static void add_lacking(const struct binary *user, const char *name, const struct binary *loader,
                        struct strings *lacking)
{
    for (size_t i = 0; strings_have(&user->needs, name) && i < user->imports.count; i++) {
        const char *import = user->imports.items[i], *source = user->import_sources.items[i];
        bool is_from_it =
            user->is_pe ? strcmp(source, name) == 0 : text_starts_with(source, "OPENCL_");
        bool lacks_version = !user->is_pe && is_from_it && loader->versions.count &&
                             !strings_have(&loader->versions, source);

        for (size_t slot = 0; !*source && slot < API_SLOT_COUNT; slot++)
            is_from_it |= strcmp(import, api_functions[slot].name) == 0;

        const char *label = user->is_pe || !*source ? import : format("%s (%s)", import, source);
        if (is_from_it && (lacks_version || !strings_have(&loader->exports, import)) &&
            !strings_have(lacking, label))
            strings_add(lacking, label);
    }
}

static void check_imports(const struct walk *walk, struct fact *file)
{
    const struct binary *root = &walk->files[0]->binary;
    struct strings all = {0};

    for (size_t i = 0; i < walk->loader_count; i++) {
        const struct found_loader *loader = &walk->loaders[i];
        struct strings lacking = {0};

        for (size_t k = 0; k < walk->count; k++)
            add_lacking(&walk->files[k]->binary, loader->name, loader->binary, &lacking);
        for (size_t k = 0; k < lacking.count; k++)
            strings_add(&all, lacking.items[k]);
        if (lacking.count)
            findings_add((struct finding){
                .is_problem = true,
                .code = "imports_lacking",
                .subject = root->path,
                .cause =
                    format("it would get %s, through %s, and that lacks %s", loader->place.path,
                           loader->place.why.words, strings_join(&lacking, ", ", 8)),
                .remedy = "Give it a newer loader",
                .command = remedy_displace(&loader->place, root),
            });
    }
    fact_text(file, "loader", walk->loader_count ? walk->loaders[0].place.path : NULL);
    fact_strings(file, "imports_lacking", &all);
}

const char *doctor_file(const char *path)
{
    static struct walk walk;
    static struct chain root;
    const char *on_path = os_file_kind(path) == OS_FILE_MISSING ? system_find_program(path) : NULL;
    const char *damage = binary_open(&root.binary, real_path(on_path ? on_path : path));
    bool wants_loader = false;

    if (damage)
        return damage;
    if (system_uses_pe && !root.binary.is_pe)
        return format("it is a %s ELF file, whose libraries can be found only on Linux",
                      binary_architecture(&root.binary));
    walk.files[walk.count++] = &root;
    for (size_t i = 0; i < walk.count; i++) {
        const struct strings *needs = &walk.files[i]->binary.needs;

        for (size_t k = 0; k < needs->count; k++) {
            wants_loader |= origin_is_loader_name(needs->items[k]);
            if (strings_have(&walk.names, needs->items[k]) ||
                lookup_is_provided(needs->items[k], &root.binary))
                continue;
            if (walk.names.count == MOST_FILES - 1)
                return "it needs more than 2047 libraries, counting theirs";
            strings_add(&walk.names, needs->items[k]);
            resolve(&walk, walk.files[i], needs->items[k]);
        }
    }
    if (!wants_loader) {
        findings_add((struct finding){
            .code = "not_linked",
            .subject = root.binary.path,
            .cause = "it is not linked against an OpenCL loader",
            .remedy = "If it opens one at run time, clshim doctor without a file shows which it "
                      "would get",
        });
    }

    struct fact *file = fact_add(facts_root(), "file", FACT_OBJECT);
    fact_text(file, "path", root.binary.path);
    fact_text(file, "format", root.binary.is_pe ? "PE" : "ELF");
    fact_text(file, "architecture", binary_architecture(&root.binary));
    check_imports(&walk, file);
    if (walk.loader_count && root.binary.is_pe == system_uses_pe)
        driver_needs_check(&(struct own_files){walk.files, walk.asked_as, walk.count},
                           walk.loaders[0].binary, &walk.loaders[0].place, file);
    return NULL;
}
