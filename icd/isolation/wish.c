#include "wish.h"

#include "discovery/by_name.h"
#include "os_path.h"
#include "settings_value.h"

#include <stdlib.h>

/* Takes the word "auto" out. Returns whether it was there. */
static bool remove_auto(struct selection *selection)
{
    size_t count = selection->count;

    selection->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!text_equal_any_case(selection->items[i].pattern, "auto"))
            selection->items[selection->count++] = selection->items[i];
    }
    return selection->count < count;
}

static void apply_globs(struct candidates *list, const char *setting)
{
    struct selection globs;

    selection_parse(&globs, setting);

    bool rest_is_auto = remove_auto(&globs);
    bool excludes_rest = false;
    for (size_t i = 0; i < globs.count; i++)
        excludes_rest |= globs.items[i].excludes && strcmp(globs.items[i].pattern, "*") == 0;
    for (size_t i = 0; i < list->count; i++) {
        struct selection_result result = selection_judge(&globs, by_name_matches, &list->items[i]);

        if (result.is_in && (result.is_named || !rest_is_auto))
            list->items[i].wish = WISH_ASKED;
        else if (!result.is_in && (result.is_named || excludes_rest))
            list->items[i].wish = WISH_NEVER;
    }
    by_name_report_unused(list, &globs, "CLSHIM_ISOLATE");
    selection_free(&globs);
}

void wish_apply(struct candidates *list, const char *setting)
{
    long is_on;

    if (!setting)
        return;
    if (!settings_value_parse(&(struct settings_definition){.kind = KIND_SWITCH}, setting,
                              &is_on)) {
        apply_globs(list, setting);
        return;
    }
    for (size_t i = 0; !is_on && i < list->count; i++)
        list->items[i].wish = WISH_NEVER;
}

bool wish_allows_sharing(const struct candidate *candidate)
{
    if (candidate->wish == WISH_PROBED)
        return report(REPORT_PROBE_FAILED, candidate->source, candidate->library,
                      "fails beside the other drivers, and could not be isolated");
    if (!candidate->first_copy)
        return true;

    char *found = os_library_find(candidate->library), *real = NULL;
    const char *shown = candidate->library;

    if (found)
        real = os_path_resolve(found);
    if (real)
        shown = real;
    report(REPORT_SECOND_COPY, candidate->source, shown, candidate->first_copy);
    free(real);
    free(found);
    return false;
}
