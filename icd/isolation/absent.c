/* Stands in for isolation on Windows, and in a library that is built without it. */
#include "isolation.h"
#include "report.h"
#include "wish.h"

void isolation_begin(const struct candidates *list, const char *share)
{
    (void)list;
    (void)share;
}

void isolation_end(void)
{
}

struct os_library *isolation_open(const struct candidate *candidate, char **reason)
{
    static bool has_told;

    *reason = NULL;
    if (candidate->wish == WISH_ASKED && ISOLATION_IS_IMPOSSIBLE) {
        report(REPORT_NOT_ISOLATED, candidate->source, candidate->library,
               "that takes glibc on x86-64 or aarch64");
    } else if (candidate->wish == WISH_ASKED && !has_told) {
        has_told = true;
        report(REPORT_FEATURE_ABSENT, NULL, "CLSHIM_ISOLATE", "isolation");
    }
    if (!wish_allows_sharing(candidate))
        return NULL;
    return candidate_open(candidate);
}

bool isolation_is_possible(void)
{
    return false;
}
