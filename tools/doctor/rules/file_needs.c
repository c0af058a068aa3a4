#include "file_needs.h"

#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/findings.h"
#include "isolation/isolation.h"
#include "os_path.h"

static const struct binary *root_of(const struct dependencies *found)
{
    return &found->files[0].link->binary;
}

static const char *name_with_user(const struct unmet_need *need)
{
    if (!need->user->parent)
        return need->name;
    return format("%s (through %s)", need->name, os_path_name(need->user->binary.path));
}

static struct finding finding_for(const struct binary *root, const struct unmet_need *need)
{
    struct finding finding = {.is_problem = true, .subject = root->path};

    if (need->damaged) {
        finding.code = "dependency_damaged";
        finding.subject = need->damaged;
        finding.cause = need->damage;
        finding.remedy = "Reinstall it";
    } else if (need->misfit.path) {
        finding.code = "wrong_architecture";
        finding.cause =
            format("it is %s and needs %s, but %s is %s", binary_architecture(root),
                   name_with_user(need), need->misfit.path, binary_architecture(&need->misfit));
        finding.remedy = format("Install the %u-bit %s, or use a %u-bit build of this file",
                                root->bits, need->name, need->misfit.bits);
    } else if (root->is_pe != system_uses_pe) {
        finding.is_problem = false;
        finding.code = "not_checked";
        finding.subject = need->name;
        finding.cause = "it is not beside the file, so Windows must supply it";
        finding.remedy = "Run clshim doctor there to check";
    } else {
        finding.code = "dependency_missing";
        finding.cause = format("it needs %s, which was not found", name_with_user(need));
        finding.remedy = "Reinstall what supplied that file, or rebuild against the version that "
                         "is installed now";
        if (need->is_loader) {
            finding.code = "no_loader";
            finding.remedy = "Run clshim install, or start it with clshim run";
        }
    }
    return finding;
}

void file_needs_check_libraries(const struct dependencies *found)
{
    for (size_t i = 0; i < found->unmet_count; i++)
        findings_add(finding_for(root_of(found), &found->unmet[i]));
}

void file_needs_check_linked(const struct dependencies *found)
{
    if (!found->wants_loader)
        findings_add((struct finding){
            .code = "not_linked",
            .subject = root_of(found)->path,
            .cause = "it is not linked against an OpenCL loader",
            .remedy = "If it opens one at run time, clshim doctor without a file shows which it "
                      "would get",
        });
}

struct strings file_needs_check_imports(const struct dependencies *found)
{
    struct strings all = {0};

    for (size_t i = 0; i < found->loaders.count; i++) {
        const struct found_loader *loader = &found->loaders.items[i];

        if (!loader->wins)
            continue;

        struct strings lacking = dependencies_lacking(found, loader);
        for (size_t k = 0; k < lacking.count; k++)
            strings_add(&all, lacking.items[k]);
        if (lacking.count)
            findings_add((struct finding){
                .is_problem = true,
                .code = "imports_lacking",
                .subject = root_of(found)->path,
                .cause =
                    format("it would get %s, through %s, and that lacks %s", loader->place.path,
                           loader->place.why.words, strings_join(&lacking, ", ", 8)),
                .remedy = "Give it a newer loader",
                .command = remedy_displace(&loader->place, root_of(found)),
            });
    }
    return all;
}

static void add_too_old(const struct dependencies *found, const struct candidate *driver,
                        const struct driver_outlook *outlook)
{
    const struct found_loader *loader = dependencies_loader(found);
    bool can_isolate = isolation_is_possible() && driver->wish != WISH_NEVER;
    struct finding finding = {
        .is_problem = true,
        .code = "own_library_too_old",
        .subject = root_of(found)->path,
        .cause =
            format("it would load %s, which is too old for the driver %s: %s needs %s",
                   outlook->too_old, driver->name, os_path_name(outlook->user), outlook->version),
        .remedy = "Update that library",
    };

    if (can_isolate && loader->binary.is_clshim) {
        finding.is_problem = false;
        finding.remedy = "clshim loads the driver apart from it";
    } else if (can_isolate) {
        finding.remedy = "Update that library. Or use clshim, which loads the driver apart";
        finding.command = remedy_displace(&loader->place, root_of(found));
    }
    findings_add(finding);
}

void file_needs_check_driver(const struct dependencies *found, const struct candidate *driver,
                             const struct driver_outlook *outlook)
{
    if (outlook->too_old)
        add_too_old(found, driver, outlook);
    if (outlook->missing)
        findings_add((struct finding){
            .code = "dependency_missing",
            .subject = driver->source,
            .cause = format("%s needs %s, which was not found", outlook->user, outlook->missing),
            .remedy = "clshim doctor without a file tries the driver",
        });
}
