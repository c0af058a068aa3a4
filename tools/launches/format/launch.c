#include "launch.h"

#include "api.h"
#include "common/json_reader.h"
#include "heap.h"

struct allotment {
    struct allotment *next;
    uint64_t data[];
};

/* After the first fault, the rest is read as zeros. */
static void require(struct launch *launch, bool holds, const char *fault)
{
    if (!holds && !launch->fault)
        launch->fault = fault;
}

/* NULL if memory is short. */
static void *allot(struct launch *launch, size_t count, size_t size)
{
    struct allotment *allotment =
        count < SIZE_MAX / 2 / size ? heap_zeroed(1, sizeof *allotment + count * size) : NULL;

    require(launch, allotment, "memory ran short");
    if (!allotment)
        return NULL;
    allotment->next = launch->allotments;
    launch->allotments = allotment;
    return allotment->data;
}

void launch_free(struct launch *launch)
{
    while (launch->allotments) {
        struct allotment *next = launch->allotments->next;

        free(launch->allotments);
        launch->allotments = next;
    }
}

/* NULL if it is absent. */
static const char *optional_text(struct launch *launch, struct json_value object, const char *name)
{
    struct json_value value = json_member(object, name);
    struct text text = {NULL, 0, json_length(value)};

    if (!value.document || !(text.data = allot(launch, text.capacity + 1, 1)))
        return NULL;
    require(launch, json_string(value, &text), "a field is no text");
    return text_string(&text);
}

static const char *text_in(struct launch *launch, struct json_value object, const char *name)
{
    const char *text = optional_text(launch, object, name);

    require(launch, text, "a field is missing");
    return text ? text : "";
}

static size_t size_from(struct launch *launch, struct json_value value)
{
    uint64_t number = 0;

    require(launch, json_number(value, &number) && number <= SIZE_MAX,
            "a number is missing or out of range");
    return (size_t)number;
}

static size_t size_in(struct launch *launch, struct json_value object, const char *name)
{
    return size_from(launch, json_member(object, name));
}

static uint32_t word_in(struct launch *launch, struct json_value object, const char *name)
{
    uint64_t number = size_in(launch, object, name);

    require(launch, number <= UINT32_MAX, "a number is missing or out of range");
    return (uint32_t)number;
}

static size_t count_of(struct json_value list)
{
    size_t count = 0;

    for (list = json_first(list); list.document; list = json_next(list))
        count++;
    return count;
}

/* Gives room for the items of a list, and their count. */
static void *allot_list(struct launch *launch, struct json_value list, size_t size, size_t *count)
{
    size_t length, items = count_of(list);

    require(launch, *json_source(list, &length) == '[', "a list is missing");

    void *room = allot(launch, items, size);
    *count = room ? items : 0;
    return room;
}

static unsigned read_sizes(struct launch *launch, struct json_value list, size_t sizes[3])
{
    unsigned count = 0;

    require(launch, count_of(list) <= 3, "a list has more than three sizes");
    for (list = json_first(list); list.document && count < 3; list = json_next(list))
        sizes[count++] = size_from(launch, list);
    return count;
}

static unsigned kind_in(struct launch *launch, struct json_value object, const char *const *kinds)
{
    for (unsigned i = 0; kinds[i]; i++) {
        if (json_is(json_member(object, "kind"), kinds[i]))
            return i;
    }
    require(launch, false, "a kind is not known");
    return 0;
}

static const char *file_in(struct launch *launch, struct json_value object, const char *name,
                           enum store_kind kind)
{
    const char *file = text_in(launch, object, name);

    require(launch, store_name_is_valid(kind, file),
            "it names a file that is not one of the folder's");
    return file;
}

static void read_unit(struct launch *launch, struct json_value object, struct unit *unit)
{
    static const char *const kinds[] = {"source", "il", "binary", NULL};
    struct json_value file = json_member(object, "files");

    unit->kind = (enum unit_kind)kind_in(launch, object, kinds);
    unit->options = text_in(launch, object, "options");
    unit->files = allot_list(launch, file, sizeof *unit->files, &unit->file_count);
    require(launch, unit->file_count, "a program has no file");
    file = json_first(file);
    for (size_t i = 0; i < unit->file_count; i++, file = json_next(file)) {
        struct unit_file *read = &unit->files[i];
        struct json_value include = json_member(file, "includes");

        read->name =
            file_in(launch, file, "file", unit->kind == UNIT_SOURCE ? STORE_SOURCE : STORE_DATA);
        read->includes = allot_list(launch, include, sizeof(size_t), &read->include_count);
        include = json_first(include);
        for (size_t k = 0; k < read->include_count; k++, include = json_next(include)) {
            read->includes[k] = size_from(launch, include);
            require(launch, read->includes[k] < unit->file_count, "a header is missing");
        }
    }
}

static size_t channels_of(uint32_t order)
{
    static const uint32_t ones[] = {CL_R, CL_A, CL_INTENSITY, CL_LUMINANCE, CL_DEPTH};
    static const uint32_t fours[] = {CL_RGBA, CL_BGRA, CL_ARGB, CL_ABGR, CL_sRGBA, CL_sBGRA};

    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        if (order == ones[i])
            return 1;
    }
    for (size_t i = 0; i < COUNT_OF(fours); i++) {
        if (order == fours[i])
            return 4;
    }
    return order == CL_RG || order == CL_RA ? 2 : 0;
}

size_t launch_pixel_size(const struct memory *image, size_t *channel_size)
{
    switch (image->channel_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        *channel_size = 1;
        break;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        *channel_size = 2;
        break;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        *channel_size = 4;
        break;
    default:
        *channel_size = 0;
    }
    return *channel_size * channels_of(image->channel_order);
}

static void read_image(struct launch *launch, struct json_value object, struct memory *image)
{
    size_t rest = image->size, channel_size;

    image->image_type = word_in(launch, object, "image_type");
    image->channel_order = word_in(launch, object, "channel_order");
    image->channel_type = word_in(launch, object, "channel_type");
    read_sizes(launch, json_member(object, "region"), image->region);
    for (size_t i = 0; i < 3; i++)
        rest = image->region[i] && rest % image->region[i] == 0 ? rest / image->region[i] : 0;

    size_t pixel = launch_pixel_size(image, &channel_size);
    require(launch, rest && (!pixel || rest == pixel), "an image's size does not fit its shape");
}

static void read_memory(struct launch *launch, struct json_value object, struct memory *memory)
{
    static const char *const kinds[] = {"buffer", "image", "svm", NULL};

    memory->kind = (enum memory_kind)kind_in(launch, object, kinds);
    memory->size = size_in(launch, object, "size");
    memory->flags = word_in(launch, object, "flags") & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    memory->before = file_in(launch, object, "before", STORE_DATA);
    memory->after = launch->is_finished ? file_in(launch, object, "after", STORE_DATA) : NULL;
    if (memory->kind == MEMORY_IMAGE)
        read_image(launch, object, memory);
}

static void read_bytes(struct launch *launch, const char *digits, struct given *given)
{
    size_t length = strlen(digits);

    require(launch, length % 2 == 0 && strspn(digits, "0123456789abcdef") == length,
            "an argument's bytes are not hexadecimal");
    given->bytes = allot(launch, length / 2, 1);
    for (; given->bytes && given->size < length / 2; digits += 2)
        given->bytes[given->size++] =
            (unsigned char)strtoul((char[]){digits[0], digits[1], '\0'}, NULL, 16);
}

static void read_given(struct launch *launch, struct json_value object, struct given *given)
{
    static const char *const kinds[] = {"memory", "bytes", "empty", "sampler", NULL};

    given->kind = (enum given_kind)kind_in(launch, object, kinds);
    if (given->kind == GIVEN_BYTES) {
        read_bytes(launch, text_in(launch, object, "bytes"), given);
    } else if (given->kind == GIVEN_SAMPLER) {
        given->normalized = word_in(launch, object, "normalized");
        given->addressing = word_in(launch, object, "addressing");
        given->filter = word_in(launch, object, "filter");
    } else {
        given->size = size_in(launch, object, "size");
    }
    if (given->kind != GIVEN_MEMORY)
        return;
    given->memory = size_in(launch, object, "memory");
    given->offset = size_in(launch, object, "offset");

    size_t room = given->memory < launch->memory_count ? launch->memory[given->memory].size : 0;
    require(launch, given->size && given->offset < room && given->size <= room - given->offset,
            "an argument lies outside its memory");
}

static void read_program(struct launch *launch, struct json_value program)
{
    struct json_value item = json_member(program, "units");
    size_t length;
    const char *source = json_source(program, &length);

    launch->program = store_name_of(STORE_SOURCE, source, length);
    launch->link_options = optional_text(launch, program, "link_options");
    launch->units = allot_list(launch, item, sizeof *launch->units, &launch->unit_count);
    require(launch, launch->unit_count == 1 || (launch->unit_count && launch->link_options),
            "a program has the wrong number of parts");
    item = json_first(item);
    for (size_t i = 0; i < launch->unit_count; i++, item = json_next(item))
        read_unit(launch, item, &launch->units[i]);
}

static void read_captured(struct launch *launch, struct json_value root)
{
    struct json_value memory = json_member(root, "memory"), given = json_member(root, "arguments");

    launch->is_finished = json_is(json_member(root, "finished"), "true");
    require(launch, launch->is_finished || json_is(json_member(root, "finished"), "false"),
            "a field is missing");
    launch->platform = text_in(launch, root, "platform");
    launch->device = text_in(launch, root, "device");
    launch->driver_version = text_in(launch, root, "driver_version");
    launch->dimensions = read_sizes(launch, json_member(root, "global"), launch->global);
    require(launch, launch->dimensions, "it has no work size");
    launch->has_local = read_sizes(launch, json_member(root, "local"), launch->local);
    launch->has_offset = read_sizes(launch, json_member(root, "offset"), launch->offset);
    read_program(launch, json_member(root, "program"));
    launch->memory = allot_list(launch, memory, sizeof *launch->memory, &launch->memory_count);
    memory = json_first(memory);
    for (size_t i = 0; i < launch->memory_count; i++, memory = json_next(memory))
        read_memory(launch, memory, &launch->memory[i]);
    launch->arguments =
        allot_list(launch, given, sizeof *launch->arguments, &launch->argument_count);
    given = json_first(given);
    for (size_t i = 0; i < launch->argument_count; i++, given = json_next(given))
        read_given(launch, given, &launch->arguments[i]);
}

const char *launch_parse(struct launch *launch, const char *text, size_t size)
{
    struct json document = {0};
    struct json_value root = json_parse(&document, text, size);

    *launch = (struct launch){0};
    require(launch, root.document, "it is cut short, or is no JSON object");
    launch->kernel = text_in(launch, root, "kernel");
    launch->number = json_number_of(root, "number");
    launch->not_captured = optional_text(launch, root, "not_captured");
    launch->is_last = json_is(json_member(root, "is_last"), "true");
    if (!launch->not_captured)
        read_captured(launch, root);
    json_free(&document);
    return launch->fault;
}
