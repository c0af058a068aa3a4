#include "program_state.h"

#include "common/string_list.h"
#include "text.h"

/* A driver's count of their bytes may take in constants, and PoCL gives none. */
static bool may_have_variables(const struct launch *launch)
{
    for (size_t i = 0; i < launch->unit_count; i++) {
        const struct unit *unit = &launch->units[i];
        const char *standard = strstr(unit->options, "-cl-std=");

        if (unit->kind != UNIT_SOURCE && launch->global_variable_size)
            return true;
        if (standard && !text_starts_with(standard, "-cl-std=CL1"))
            return true;
    }
    return false;
}

static bool has_kind(const struct finding_list *findings, enum finding_kind kind)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].kind == kind)
            return true;
    }
    return false;
}

const char *program_state_doubt(const struct launch *launch, const struct finding_list *findings)
{
    static struct strings varying; /* kernels */

    if (!may_have_variables(launch))
        return NULL;
    if (has_kind(findings, FINDING_CRASHES) && launch->is_finished)
        return "it crashes only in rehearsal, and its program may keep a pointer in a global "
               "variable, which a capture does not hold";
    if (has_kind(findings, FINDING_NOT_REPEATABLE) && !strings_have(&varying, launch->kernel))
        strings_add(&varying, format("%s", launch->kernel));
    if (finding_list_has_fault(findings) && strings_have(&varying, launch->kernel))
        return "it leaves its memory in rehearsal, but its results vary, and its program may keep "
               "a count in a global variable, which each rehearsal moves on";
    return NULL;
}
