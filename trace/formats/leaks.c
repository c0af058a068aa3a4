#include "leaks.h"

#include "events/setup.h"
#include "events/tags.h"
#include "tables/functions.h"
#include "totals/leak_sheet.h"

static struct leak_origin origin_of(const struct object_deed *deed)
{
    return (struct leak_origin){
        .function = trace_functions[deed->function].name,
        .at_ns = deed->at_ns - trace_setup.origin_ns,
        .tid = deed->tid,
    };
}

void leaks_add_deed(struct text *text, const struct object_deed *deed)
{
    struct leak_origin origin = origin_of(deed);

    leak_sheet_add_origin(text, &origin);
}

static void add_leak(void *groups, struct trace_object *object)
{
    if (!objects_is_leak(object))
        return;

    struct leak leak = {.bytes = object->bytes, .made = origin_of(&object->made)};
    text_add(&TEXT_IN(leak.label), object->label);
    leak_sheet_add(groups, tags_of(object->platform)->name, trace_type_names[object->type], &leak);
}

void leaks_write(const struct sheet *sheet)
{
    struct leak_group *groups = NULL;

    objects_visit_held(add_leak, &groups);
    leak_sheet_write(sheet, groups);
}
