#include "finding.h"

#include "array.h"
#include "common/console.h"
#include "launches/worker/packing.h"
#include "probe/helper.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KINDS] = {
        [FINDING_WRITES_OUTSIDE] = "writes_outside", [FINDING_READS_OUTSIDE] = "reads_outside",
        [FINDING_READS_UNSET] = "reads_unset",       [FINDING_CRASHES] = "crashes",
        [FINDING_NOT_REPEATABLE] = "not_repeatable", [FINDING_NOT_FINITE] = "not_finite",
    };

    return names[kind];
}

bool finding_is_note(enum finding_kind kind)
{
    return kind >= FINDING_NOT_REPEATABLE;
}

int64_t finding_element_of(int64_t byte, size_t element_size)
{
    int64_t size = (int64_t)element_size;

    if (byte < 0)
        return (byte - size + 1) / size;
    return byte / size;
}

void finding_list_add(struct finding_list *list, const struct finding *finding)
{
    for (size_t i = 0; i < list->count; i++) {
        struct finding *old = &list->items[i];

        if (old->kind != finding->kind || old->argument != finding->argument)
            continue;
        if (old->span_count < FINDING_MOST_SPANS && finding->span_count)
            old->spans[old->span_count++] = finding->spans[0];
        old->is_inexact |= finding->is_inexact;
        return;
    }
    list->items = array_grow(list->items, list->count, sizeof *list->items);
    if (!list->items)
        exit(complain(EXIT_PROBLEMS, "memory ran short"));
    list->items[list->count++] = *finding;
}

void finding_list_free(struct finding_list *list)
{
    free(list->items);
    *list = (struct finding_list){0};
}

bool finding_list_has_fault(const struct finding_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (!finding_is_note(list->items[i].kind))
            return true;
    }
    return false;
}

void finding_tell(const struct finding *finding)
{
    char digits[2 * sizeof *finding + 1];
    struct text text = TEXT_IN(digits);

    packing_add(&text, finding, sizeof *finding);
    helper_tell((struct probe_message){.kind = MESSAGE_FINDING, .fields = {text_string(&text)}});
}

/* A stray write may have reached the worker's own memory. */
bool finding_read(struct finding *finding, const struct probe_message *message)
{
    if (!packing_read(message->fields[0], finding, sizeof *finding))
        return false;
    finding->name[sizeof finding->name - 1] = '\0';
    return finding->kind < FINDING_KINDS && finding->effect < EFFECTS &&
           finding->atomics < ATOMICS_ANSWERS && finding->span_count <= FINDING_MOST_SPANS &&
           finding->element_size;
}
