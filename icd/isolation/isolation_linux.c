#include "isolation.h"

#include "binding.h"
#include "foresight.h"
#include "heap.h"
#include "linux/library.h"
#include "map.h"
#include "other_drivers.h"
#include "report.h"
#include "space.h"
#include "wish.h"

#include <dlfcn.h>
#include <sys/stat.h>

/* A driver that has been loaded apart. The host's linker would not know it again. */
struct apart {
    dev_t device;
    ino_t inode;
    struct os_library *library;
    struct apart *next;
};

static struct apart *first_apart;
static struct map loaded_plainly;
static char *share;

struct attempt {
    const struct candidate *candidate;
    struct closure closure; /* as a plain load would have it; empty if the file cannot be read */
    char *reason;
    bool is_precaution; /* the driver would have loaded, and might have worked */
};

void isolation_begin(const struct candidates *list, const char *globs)
{
    other_drivers_expect(list);
    if (globs && !share)
        share = text_copy(globs);
}

void isolation_end(void)
{
    other_drivers_expect(NULL);
    binding_forget();
}

static struct os_library *known_apart(const char *path)
{
    struct stat status;

    if (!first_apart || !path || stat(path, &status) != 0)
        return NULL;
    for (const struct apart *apart = first_apart; apart; apart = apart->next) {
        if (apart->device == status.st_dev && apart->inode == status.st_ino)
            return apart->library;
    }
    return NULL;
}

/* Whether the host or an earlier registration has loaded it, so that there would be two of it. A
 * bare name means the host's copy, whichever file that is; but not another driver's. */
static bool is_loaded(const struct attempt *attempt)
{
    const char *name = attempt->candidate->library;
    void *library = library_if_loaded(LIBRARY_OWN_NAMESPACE, attempt->closure.driver);
    bool is_this_file = library != NULL;

    if (!library && !strchr(name, '/'))
        library = library_if_loaded(LIBRARY_OWN_NAMESPACE, name);
    if (!library)
        return false;
    dlclose(library);
    return is_this_file || (!map_get(&loaded_plainly, library) && !attempt->candidate->first_copy);
}

static char *reason_given(const struct candidate *candidate)
{
    if (candidate->wish == WISH_ASKED)
        return text_copy("CLSHIM_ISOLATE names it");
    if (candidate->wish == WISH_PROBED)
        return text_copy("the probe saw it fail beside the other drivers");
    return NULL;
}

static char *reason_foreseen(const struct attempt *attempt)
{
    const struct candidate *candidate = attempt->candidate;

    if (candidate->wish == WISH_NEVER)
        return NULL;
    if (candidate->first_copy)
        return text_join("another file with its soname is loaded, ", candidate->first_copy, "");
    if (!attempt->closure.first)
        return NULL;

    char *reason = foresight_namesake(&attempt->closure);
    if (reason)
        return reason;
    return foresight_compiler(&attempt->closure);
}

static void find_reason(struct attempt *attempt)
{
    closure_complete(&attempt->closure);
    attempt->reason = reason_given(attempt->candidate);
    if (!attempt->reason) {
        attempt->reason = reason_foreseen(attempt);
        attempt->is_precaution = attempt->reason && !attempt->closure.lack;
    }
    if (!attempt->reason && attempt->closure.lack)
        attempt->reason = text_copy(attempt->closure.lack);
    if (attempt->reason && attempt->closure.first && is_loaded(attempt)) {
        free(attempt->reason);
        attempt->reason = NULL;
    }
}

static bool may_isolate(const struct attempt *attempt, struct cause *cause)
{
    if (attempt->candidate->wish == WISH_NEVER)
        return cause_set(cause, "CLSHIM_ISOLATE forbids that");
    if (!attempt->closure.first)
        return cause_set(cause, "its file cannot be found or read");
    return space_is_possible(cause);
}

static struct os_library *load_apart(const struct attempt *attempt, struct cause *cause)
{
    const struct candidate *candidate = attempt->candidate;
    struct sharing_rules rules = {
        .share = share,
        .is_clash_unknown = candidate->wish == WISH_ASKED || candidate->wish == WISH_PROBED,
    };
    struct apart *apart = heap_zeroed(1, sizeof *apart);
    struct stat status = {0};

    if (!apart)
        return NULL;
    other_drivers_add_loaded(&rules.other_drivers);
    if (rules.is_clash_unknown)
        other_drivers_add_coming(&rules.other_drivers, candidate);
    stat(attempt->closure.driver, &status);

    struct os_library *library = space_load_driver(attempt->closure.driver, &rules, cause);
    if (!library) {
        free(rules.other_drivers.hashes);
        free(apart);
        return NULL;
    }
    *apart = (struct apart){status.st_dev, status.st_ino, library, first_apart};
    first_apart = apart;
    return library;
}

static COMPILER_NOINLINE struct os_library *isolate(const struct attempt *attempt)
{
    const struct candidate *candidate = attempt->candidate;
    struct os_library *library = NULL;
    struct cause cause = {"memory ran short"};

    if (may_isolate(attempt, &cause))
        library = load_apart(attempt, &cause);
    if (!library)
        report_format(REPORT_NOT_ISOLATED, candidate->source, candidate->library,
                      "%s. It would have been, because %s", cause.text, attempt->reason);
    else if (attempt->is_precaution)
        report_as_warning(REPORT_ISOLATED, candidate->source, candidate->library, attempt->reason);
    else
        report(REPORT_ISOLATED, candidate->source, candidate->library, attempt->reason);
    return library;
}

static COMPILER_NOINLINE struct os_library *open_plainly(const struct candidate *candidate,
                                                         bool is_sound, int binding)
{
    enum os_load_fault fault;
    struct cause cause;
    struct os_library *library;

    if (is_sound)
        library = library_open_sound(candidate->library, binding, &fault, &cause);
    else
        library = os_library_open(candidate->library, &fault, &cause);
    if (!library)
        candidate_report_fault(candidate, fault, &cause);
    return library;
}

static struct os_library *load_plainly(struct attempt *attempt)
{
    struct closure *closure = &attempt->closure;
    bool is_sound = closure->first != NULL;
    bool has_soname = is_sound && elf_name(&closure->first->elf, ELF_SONAME);
    int binding = binding_for(closure, attempt->candidate);

    closure_free(closure);

    struct os_library *library = open_plainly(attempt->candidate, is_sound, binding);
    if (library && has_soname)
        map_put(&loaded_plainly, library, library);
    return library;
}

struct os_library *isolation_open(const struct candidate *candidate, char **reason)
{
    struct attempt attempt = {.candidate = candidate};

    *reason = NULL;
    report(REPORT_LOADING, candidate->source, candidate->library, NULL);
    if (share)
        selection_parse(&attempt.closure.share, share);
    closure_add_driver(&attempt.closure, candidate->library);

    struct os_library *library = known_apart(attempt.closure.driver);
    if (!library)
        find_reason(&attempt);
    if (attempt.reason)
        library = isolate(&attempt);
    if (library)
        *reason = attempt.reason;
    else
        free(attempt.reason);
    if (!library && wish_allows_sharing(candidate))
        library = load_plainly(&attempt);
    closure_free(&attempt.closure);
    return library;
}

bool isolation_is_possible(void)
{
    struct cause cause;

    return space_is_possible(&cause);
}
