#include "show_values.h"

#include <stdlib.h>

static void add_hex(struct record *record, uint64_t word)
{
    record_quote(record);
    record_hex(record, word);
    record_quote(record);
}

static void add_bits(struct record *record, const struct trace_group_names *group, uint64_t bits)
{
    const char *separator = "";

    record_quote(record);
    for (size_t i = 0; i < group->count && !record_is_full(record); i++) {
        const struct trace_constant *constant = &trace_constants[group->first + i];
        uint64_t value = (uint64_t)constant->value;
        bool is_one_bit = !(value & (value - 1));

        if (is_one_bit && bits & value) {
            record_add(record, separator);
            record_add(record, trace_names + constant->name);
            separator = "|";
            bits &= ~value;
        }
    }
    if (bits) {
        record_add(record, separator);
        record_hex(record, bits);
    } else if (!*separator) {
        record_add(record, "0");
    }
    record_quote(record);
}

static void add_error(struct record *record, int32_t code)
{
    const char *name = values_error_name(code);

    if (name)
        record_word(record, name);
    else
        record_signed(record, code);
}

static void add_grouped(struct record *record, unsigned index, uint64_t word)
{
    const struct trace_group_names *group = &trace_groups[index];
    int64_t value = (int32_t)word;

    if (group->is_bits)
        value = (int64_t)word;
    for (size_t i = 0; i < group->count; i++) {
        const struct trace_constant *constant = &trace_constants[group->first + i];

        if (constant->value == value) {
            record_word(record, trace_names + constant->name);
            return;
        }
    }
    if (group->is_bits)
        add_bits(record, group, word);
    else if (index == TRACE_GROUP_execution_status)
        add_error(record, (int32_t)word);
    else
        record_signed(record, value);
}

static void add_version(struct record *record, uint64_t version)
{
    record_number(record, version >> 22 & 0x3FF);
    record_add(record, ".");
    record_number(record, version >> 12 & 0x3FF);
    record_add(record, ".");
    record_number(record, version & 0xFFF);
}

static void add_handle(struct record *record, struct object_cache *cache, uint64_t word)
{
    const struct object_name *name = NULL;

    if (cache)
        name = objects_find(cache, (void *)(uintptr_t)word);
    if (!word)
        record_null(record);
    else if (name)
        show_object(record, name);
    else
        add_hex(record, word);
}

static void add_enum(struct record *record, uint64_t word)
{
    const struct trace_enum *entry = NULL;

    if ((int64_t)word > 0)
        entry = values_find_enum((int64_t)word);
    if (entry)
        record_word(record, trace_names + entry->name);
    else
        add_hex(record, word);
}

void show_word(struct record *record, struct object_cache *cache, enum trace_value value,
               unsigned detail, uint64_t word)
{
    switch (value) {
    case TRACE_VALUE_OBJECT:
        add_handle(record, cache, word);
        break;
    case TRACE_VALUE_POINTER:
        add_handle(record, NULL, word);
        break;
    case TRACE_VALUE_NUMBER:
    case TRACE_VALUE_NUMBERS:
        record_number(record, word);
        break;
    case TRACE_VALUE_SIGNED:
        record_signed(record, (int32_t)word);
        break;
    case TRACE_VALUE_ERROR:
        add_error(record, (int32_t)word);
        break;
    case TRACE_VALUE_GROUP:
        add_grouped(record, detail, word);
        break;
    case TRACE_VALUE_ENUM:
        add_enum(record, word);
        break;
    case TRACE_VALUE_VERSION:
        record_quote(record);
        add_version(record, word);
        record_quote(record);
        break;
    default:
        add_hex(record, word);
    }
}

struct field {
    char name[12];
    uint8_t value, offset, size;
};

#define FIELD(type, name, member, value)                                                           \
    {                                                                                              \
        name, TRACE_VALUE_##value, offsetof(type, member), sizeof(((type *)0)->member)             \
    }

static const struct field *fields_of(enum trace_value value)
{
    static const struct field format[] = {
        FIELD(cl_image_format, "order", image_channel_order, ENUM),
        FIELD(cl_image_format, "type", image_channel_data_type, ENUM),
        {.name = ""},
    };
    static const struct field description[] = {
        FIELD(cl_image_desc, "type", image_type, ENUM),
        FIELD(cl_image_desc, "width", image_width, NUMBER),
        FIELD(cl_image_desc, "height", image_height, NUMBER),
        FIELD(cl_image_desc, "depth", image_depth, NUMBER),
        FIELD(cl_image_desc, "array_size", image_array_size, NUMBER),
        FIELD(cl_image_desc, "row_pitch", image_row_pitch, NUMBER),
        FIELD(cl_image_desc, "slice_pitch", image_slice_pitch, NUMBER),
        {"buffer", TRACE_VALUE_OBJECT, offsetof(cl_image_desc, buffer), sizeof(void *)},
        {.name = ""},
    };
    static const struct field region[] = {
        FIELD(cl_buffer_region, "origin", origin, NUMBER),
        FIELD(cl_buffer_region, "size", size, NUMBER),
        {.name = ""},
    };

    if (value == TRACE_VALUE_IMAGE_FORMAT)
        return format;
    if (value == TRACE_VALUE_IMAGE_DESC)
        return description;
    return region;
}

static void add_structure(struct record *record, struct object_cache *cache,
                          const struct field *field, const char *data)
{
    record_add(record, "{");
    for (; *field->name; field++) {
        record_key(record, field->name);
        show_word(record, cache, field->value, 0, values_load(data + field->offset, field->size));
        if (*field[1].name)
            record_comma(record);
    }
    record_add(record, "}");
}

static size_t length_within(const char *string, size_t room)
{
    const char *end = memchr(string, '\0', room);

    if (!end)
        return room;
    return (size_t)(end - string);
}

void show_one(struct record *record, struct object_cache *cache, const struct values *values)
{
    if (values->value == TRACE_VALUE_VERSIONS) {
        const cl_name_version *entry = values->data;

        record_add(record, "\"");
        record_escaped(record, entry->name, length_within(entry->name, sizeof entry->name));
        record_add(record, " ");
        add_version(record, values_load(&entry->version, sizeof entry->version));
        record_add(record, "\"");
    } else if (values->value >= TRACE_VALUE_IMAGE_FORMAT && values->value <= TRACE_VALUE_REGION) {
        add_structure(record, cache, fields_of(values->value), values->data);
    } else {
        show_word(record, cache, values->value, values->detail,
                  values_load(values->data, values->size));
    }
}

/* Starts the next item of a list, unless the list must be cut there. */
static bool next_item(struct record *record, size_t index)
{
    if (index)
        record_comma(record);
    if (index < RECORD_LIST_LIMIT && !record_is_full(record))
        return true;
    record_word(record, "...");
    return false;
}

static void bracket(struct record *record, const char *pair, bool is_output)
{
    record_add_padded(record, pair + (record->is_json || is_output), 1, 1);
}

void show_list(struct record *record, struct object_cache *cache, const struct values *values,
               bool is_output)
{
    struct values item = *values;

    bracket(record, "{[", is_output);
    for (size_t i = 0; i < values->count && next_item(record, i); i++) {
        item.data = (const char *)values->data + i * values->size;
        show_one(record, cache, &item);
    }
    bracket(record, "}]", is_output);
}

static void add_property_value(struct record *record, struct object_cache *cache, uint64_t name,
                               uint64_t word)
{
    const struct trace_enum *entry = values_find_enum((int64_t)name);

    if (entry && entry->answer <= TRACE_VALUE_VERSION)
        show_word(record, cache, entry->answer, entry->detail, word);
    else
        add_hex(record, word);
}

void show_properties(struct record *record, struct object_cache *cache, const struct values *words)
{
    bracket(record, "{[", false);
    for (size_t i = 0; values_word(words, i) && next_item(record, i); i += 2) {
        show_word(record, cache, TRACE_VALUE_ENUM, 0, values_word(words, i));
        if (i + 1 < words->count) {
            record_comma(record);
            add_property_value(record, cache, values_word(words, i), values_word(words, i + 1));
        }
    }
    bracket(record, "}]", false);
}

void show_partition(struct record *record, const struct values *words)
{
    bool by_domain = values_word(words, 0) == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;

    bracket(record, "{[", false);
    for (size_t i = 0; values_word(words, i) && next_item(record, i); i++) {
        enum trace_value value = TRACE_VALUE_NUMBER;

        if (i == 0)
            value = TRACE_VALUE_ENUM;
        else if (by_domain)
            value = TRACE_VALUE_GROUP;
        show_word(record, NULL, value, TRACE_GROUP_cl_device_affinity_domain,
                  values_word(words, i));
    }
    bracket(record, "}]", false);
}

void show_bytes(struct record *record, struct object_cache *cache, const void *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";

    if (size == 1 || size == 2 || size == 4 || size == 8) {
        uint64_t word = values_load(data, size);
        const struct object_name *object = NULL;

        if (size == sizeof(void *))
            object = objects_find(cache, (void *)(uintptr_t)word);
        if (object)
            show_object(record, object);
        else
            add_hex(record, word);
        return;
    }
    record_quote(record);
    record_add(record, "<");
    for (size_t i = 0; i < size && i < SHOW_BYTES_LIMIT; i++) {
        unsigned byte = ((const unsigned char *)data)[i];

        record_add_padded(record, (const char[]){digits[byte >> 4], digits[byte & 15]}, 2, 2);
    }
    if (size > SHOW_BYTES_LIMIT)
        record_add(record, "...");
    record_add(record, ">");
    record_quote(record);
}

static void add_string_answer(struct record *record, const struct values *answer)
{
    /* Enough to finish the character at which it is cut. */
    size_t room = RECORD_STRING_LIMIT + 4;

    if (room > answer->count)
        room = answer->count;
    record_string(record, answer->data, length_within(answer->data, room), false);
}

/* In JSON a handle or a word stands alone, even if there could have been more. */
static bool stands_alone(const struct record *record, const struct values *answer)
{
    if (answer->value == TRACE_VALUE_NUMBERS || answer->value == TRACE_VALUE_VERSIONS)
        return false;
    return record->is_json && answer->count == 1;
}

void show_answer(struct record *record, struct object_cache *cache, const struct values *answer)
{
    if (answer->value == TRACE_VALUE_NOTHING)
        show_bytes(record, cache, answer->data, answer->size);
    else if (answer->value == TRACE_VALUE_STRING)
        add_string_answer(record, answer);
    else if (answer->value == TRACE_VALUE_PROPERTIES)
        show_properties(record, cache, answer);
    else if (answer->value == TRACE_VALUE_PARTITION)
        show_partition(record, answer);
    else if (stands_alone(record, answer))
        show_one(record, cache, answer);
    else
        show_list(record, cache, answer, true);
}
