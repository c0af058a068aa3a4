#include "arguments.h"

const struct argument_type *argument_type(const struct zones *zones, size_t argument)
{
    static struct argument_type result;
    const struct type *type = types_of_argument(&zones->run, (cl_uint)argument);
    const struct element *first = type->parts;

    result.size = type->size;
    for (size_t at = 0; at < result.size; at++) {
        bool is_fourth_lane = first->has_padding && at >= 3 * first->size;

        result.is_padding[at] = first->stride || is_fourth_lane;
    }
    for (size_t i = 0; i < type->count && first->stride; i++)
        memset(result.is_padding + type->parts[i].offset, false, type->parts[i].size);
    return &result;
}

struct finding argument_finding(const struct zones *zones, const struct zone *zone,
                                struct byte_range places, enum finding_kind kind)
{
    size_t argument = zones_argument_at(zones, zone, places.from);
    int64_t start = (int64_t)zones_start_of(zones, argument);
    struct finding finding = {
        .kind = kind,
        .argument = argument,
        .element_size = argument_type(zones, argument)->size,
        .spans = {{(int64_t)places.from - start, (int64_t)places.to - 1 - start}},
        .span_count = 1,
    };
    struct text name = TEXT_IN(finding.name);

    text_add(&name, kernel_run_argument_name(&zones->run, (cl_uint)argument).text);
    return finding;
}
