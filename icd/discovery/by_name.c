#include "by_name.h"

#include "os_path.h"

#include <stdlib.h>

/* Windows has no .icd files to name its drivers by, and neither have many containers. */
static const char *maker_of(const struct candidate *candidate)
{
    static const char *const known[][2] = {
        {"libnvidia-opencl.so*", "nvidia"},
        {"nvopencl*.dll", "nvidia"},
        {"amdocl*.dll", "amd"},
        {"intelocl*.dll", "intel"},
        {"igdrcl*.dll", "intel"},
        {"intelopencl*.dll", "intel"},
    };

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (text_matches(known[i][0], os_path_name(candidate->library)))
            return known[i][1];
    }
    return NULL;
}

bool by_name_matches(const char *pattern, const void *subject)
{
    const struct candidate *candidate = subject;
    const char *source = os_path_name(candidate->source);
    const char *maker = maker_of(candidate);
    bool is_path = os_path_name(pattern) != pattern;
    bool has_file = text_ends_with(source, ".icd") || text_ends_with(source, ".lay");

    if (is_path)
        return text_matches(pattern, candidate->source) ||
               text_matches(pattern, candidate->library);
    if (text_matches(pattern, candidate->name) ||
        text_matches(pattern, os_path_name(candidate->library)))
        return true;
    if (has_file && text_matches(pattern, source))
        return true;
    /* "nvidia" must not also choose "nvidia-2". */
    if (maker && candidate->stem && text_equal_any_case(maker, candidate->stem))
        return false;
    return maker && text_matches(pattern, maker);
}

bool by_name_disables(const char *pattern, const void *subject)
{
    const struct candidate *candidate = subject;

    if (candidate->stem && text_matches(pattern, candidate->stem))
        return true;
    return by_name_matches(pattern, candidate);
}

static void list_names(const struct candidates *list, struct text *names)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct candidate *candidate = &list->items[i];
        const char *name = maker_of(candidate);

        if (!name || candidate->stem)
            name = candidate->name;
        if (i)
            text_add(names, ", ");
        text_add_format(names, "%s (%s)", name, os_path_name(candidate->library));
    }
}

void by_name_report_unused(const struct candidates *list, const struct selection *selection,
                           const char *setting)
{
    char buffer[2048];
    struct text names = TEXT_IN(buffer);

    list_names(list, &names);
    selection_report_unused(selection, REPORT_PATTERN_UNUSED, setting, text_string(&names));
}

void by_name_select(struct candidates *list, const char *setting, const char *wanted,
                    const char *disabled)
{
    char buffer[2048];
    struct text names = TEXT_IN(buffer);
    struct selection chosen, barred;
    size_t total = list->count;

    if (!wanted && !disabled)
        return;
    list_names(list, &names);
    selection_parse(&chosen, wanted);
    selection_parse(&barred, disabled);
    for (size_t i = total; i--;) {
        struct candidate *candidate = &list->items[i];
        struct selection_result result = selection_judge(&chosen, by_name_matches, candidate);
        struct selection_result bar = selection_judge(&barred, by_name_disables, candidate);
        bool is_barred = barred.count && bar.is_in && !result.is_exact;

        candidate->rank = result.rank * total + i;
        candidate->placed |= result.is_named;
        if (result.is_in && !is_barred)
            continue;
        if (result.is_in)
            report(REPORT_EXCLUDED, candidate->source, candidate->library,
                   "CLSHIM_DISABLED_DRIVERS");
        else
            report(REPORT_EXCLUDED, candidate->source, candidate->library, setting);
        candidates_remove(list, i);
    }
    candidates_sort(list);
    selection_report_unused(&chosen, REPORT_PATTERN_UNUSED, setting, text_string(&names));
    /* A lasting exclusion outlives its driver, and must not nag every program from then on. */
    selection_report_unused(&barred, REPORT_PATTERN_STALE, "CLSHIM_DISABLED_DRIVERS",
                            text_string(&names));
    selection_free(&chosen);
    selection_free(&barred);
}
