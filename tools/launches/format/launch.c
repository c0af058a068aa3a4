#include "launch.h"

#include "api.h"
#include "common/json_reader.h"
#include "heap.h"

struct allotment {
    struct allotment *next;
    uint64_t data[];
};

/* A value of the JSON, which knows the way to itself so that a fault can name it. */
struct field {
    struct launch *launch;
    struct json_value value;
    const struct field *parent;
    const char *name; /* NULL for an item of a list */
    size_t index;
};

static struct field member(const struct field *object, const char *name)
{
    return (struct field){object->launch, json_member(object->value, name), object, name, 0};
}

static struct field first_item(const struct field *list)
{
    return (struct field){list->launch, json_first(list->value), list, NULL, 0};
}

static void next_item(struct field *item)
{
    item->value = json_next(item->value);
    item->index++;
}

static void add_path(struct text *text, const struct field *field) /* NOLINT(misc-no-recursion) */
{
    if (!field->parent)
        return;
    add_path(text, field->parent);
    if (!field->name) {
        text_add_format(text, "[%zu]", field->index);
        return;
    }
    if (text->length)
        text_add_char(text, '.');
    text_add(text, field->name);
}

/* The first fault is kept. What is read after it may be zeros. */
static void require(struct field field, bool holds, const char *fault)
{
    struct text text = TEXT_IN(field.launch->fault);

    if (holds || *field.launch->fault)
        return;
    add_path(&text, &field);
    if (!field.parent)
        text_add(&text, "it");
    else if (!field.value.document)
        fault = "is missing";
    text_add_format(&text, " %s", fault);
    text_string(&text);
}

/* NULL if memory is short. */
static void *allot(struct field field, size_t count, size_t size)
{
    struct allotment *allotment = NULL;

    if (count < SIZE_MAX / 2 / size)
        allotment = heap_zeroed(1, sizeof *allotment + count * size);
    require(field, allotment, "does not fit in memory");
    if (!allotment)
        return NULL;
    allotment->next = field.launch->allotments;
    field.launch->allotments = allotment;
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

static const char *read_text(struct field field)
{
    struct text text = {NULL, 0, json_length(field.value)};

    text.data = allot(field, text.capacity + 1, 1);
    if (!text.data)
        return "";
    require(field, json_string(field.value, &text), "is no text");
    return text_string(&text);
}

static const char *read_optional_text(struct field field, const char *if_absent)
{
    if (!field.value.document)
        return if_absent;
    return read_text(field);
}

static size_t read_size(struct field field)
{
    uint64_t number = 0;

    require(field, json_number(field.value, &number) && number <= SIZE_MAX,
            "is no whole number, or is out of range");
    return (size_t)number;
}

static uint32_t read_word(struct field field)
{
    uint64_t number = read_size(field);

    require(field, number <= UINT32_MAX, "is out of range");
    return (uint32_t)number;
}

static size_t count_of(struct field list)
{
    size_t count = 0;

    for (struct json_value item = json_first(list.value); item.document; item = json_next(item))
        count++;
    return count;
}

static void require_list(struct field list)
{
    size_t length;

    require(list, *json_source(list.value, &length) == '[', "is no list");
}

/* Gives room for the items of a list, and their count. */
static void *allot_list(struct field list, size_t item_size, size_t *count)
{
    require_list(list);
    *count = count_of(list);

    void *room = allot(list, *count, item_size);
    if (!room)
        *count = 0;
    return room;
}

/* Returns how many there are, which is 0 if the list is absent. */
static unsigned read_sizes(struct field list, size_t *sizes, unsigned most)
{
    unsigned count = 0;

    if (list.value.document)
        require_list(list);
    require(list, count_of(list) <= most, "has too many numbers");
    for (struct field item = first_item(&list); item.value.document && count < most;
         next_item(&item))
        sizes[count++] = read_size(item);
    return count;
}

static unsigned read_kind(const struct field *object, const char *const *kinds)
{
    struct field kind = member(object, "kind");

    for (unsigned i = 0; kinds[i]; i++) {
        if (json_is(kind.value, kinds[i]))
            return i;
    }
    require(kind, false, "is not known");
    return 0;
}

static const char *read_file_name(struct field field, enum store_kind kind)
{
    const char *name = read_text(field);

    require(field, store_name_is_valid(kind, name), "names a file that is not one of the folder's");
    return name;
}

static void read_unit_file(const struct field *object, const struct unit *unit,
                           struct unit_file *file)
{
    struct field includes = member(object, "includes"), include = first_item(&includes);
    enum store_kind kind = STORE_DATA;

    if (unit->kind == UNIT_SOURCE)
        kind = STORE_SOURCE;
    file->name = read_file_name(member(object, "file"), kind);
    file->origin = read_optional_text(member(object, "name"), "");
    file->includes = allot_list(includes, sizeof(size_t), &file->include_count);
    for (; include.index < file->include_count; next_item(&include)) {
        file->includes[include.index] = read_size(include);
        require(include, file->includes[include.index] < unit->file_count,
                "names a header that is not there");
    }
}

static void read_unit(const struct field *object, struct unit *unit)
{
    static const char *const kinds[] = {"source", "il", "binary", NULL};
    struct field files = member(object, "files");

    unit->kind = (enum unit_kind)read_kind(object, kinds);
    unit->options = read_text(member(object, "options"));
    unit->files = allot_list(files, sizeof *unit->files, &unit->file_count);
    require(files, unit->file_count, "is empty");
    for (struct field file = first_item(&files); file.index < unit->file_count; next_item(&file))
        read_unit_file(&file, unit, &unit->files[file.index]);
}

bool launch_has_unit(const struct launch *launch, enum unit_kind kind)
{
    for (size_t i = 0; i < launch->unit_count; i++) {
        if (launch->units[i].kind == kind)
            return true;
    }
    return false;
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
    if (order == CL_RG || order == CL_RA)
        return 2;
    return 0;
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

/* The bytes of a pixel, or 0 if the size is no multiple of the pixels. */
static size_t size_for_each_pixel(const struct memory *image)
{
    size_t rest = image->size;

    for (size_t i = 0; i < 3; i++) {
        if (!image->region[i] || rest % image->region[i])
            return 0;
        rest /= image->region[i];
    }
    return rest;
}

static void read_image(const struct field *object, struct memory *image)
{
    struct field region = member(object, "region");
    size_t channel_size;

    image->image_type = read_word(member(object, "image_type"));
    image->channel_order = read_word(member(object, "channel_order"));
    image->channel_type = read_word(member(object, "channel_type"));
    read_sizes(region, image->region, 3);

    size_t expected = launch_pixel_size(image, &channel_size), found = size_for_each_pixel(image);
    require(region, found && (!expected || found == expected), "does not fit the image's size");
}

static bool lies_within(size_t offset, size_t size, size_t room)
{
    return size && offset < room && size <= room - offset;
}

/* An optional list of lists, each of `length` numbers. */
static struct memory_range *read_ranges(struct field list, unsigned length, size_t room,
                                        size_t *count)
{
    if (!list.value.document)
        return NULL;

    struct memory_range *ranges = allot_list(list, sizeof *ranges, count);
    for (struct field item = first_item(&list); item.index < *count; next_item(&item)) {
        size_t numbers[5] = {0};

        require(item, read_sizes(item, numbers, length) == length, "has too few numbers");
        require(item, lies_within(numbers[0], numbers[1], room), "lies outside its memory");
        ranges[item.index] =
            (struct memory_range){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
    }
    return ranges;
}

static void read_memory(const struct field *object, struct memory *memory)
{
    static const char *const kinds[] = {"buffer", "image", "svm", NULL};

    memory->kind = (enum memory_kind)read_kind(object, kinds);
    memory->size = read_size(member(object, "size"));
    memory->flags = read_word(member(object, "flags")) & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    memory->before = read_file_name(member(object, "before"), STORE_DATA);
    if (object->launch->is_finished)
        memory->after = read_file_name(member(object, "after"), STORE_DATA);
    memory->unset = read_ranges(member(object, "unset"), 2, memory->size, &memory->unset_count);
    memory->left_by =
        read_ranges(member(object, "left_by"), 5, memory->size, &memory->left_by_count);
    if (memory->kind == MEMORY_IMAGE)
        read_image(object, memory);
}

static void read_bytes(struct field field, struct argument *argument)
{
    const char *digits = read_text(field);
    size_t length = strlen(digits);

    require(field, length % 2 == 0 && strspn(digits, "0123456789abcdefABCDEF") == length,
            "is not hexadecimal");
    argument->bytes = allot(field, length / 2, 1);
    for (; argument->bytes && argument->size < length / 2; digits += 2) {
        const char pair[] = {digits[0], digits[1], '\0'};

        argument->bytes[argument->size++] = (unsigned char)strtoul(pair, NULL, 16);
    }
}

static void read_place(const struct field *object, struct argument *argument)
{
    const struct launch *launch = object->launch;
    struct field memory = member(object, "memory");

    argument->memory = read_size(memory);
    argument->offset = read_size(member(object, "offset"));
    argument->size = read_size(member(object, "size"));
    if (argument->memory >= launch->memory_count) {
        require(memory, false, "lies outside the list of memory");
        return;
    }
    require(*object,
            lies_within(argument->offset, argument->size, launch->memory[argument->memory].size),
            "has an offset and a size that lie outside its memory");
}

static void read_argument(const struct field *object, struct argument *argument)
{
    static const char *const kinds[] = {"memory", "bytes", "empty", "sampler", NULL};

    argument->kind = (enum argument_kind)read_kind(object, kinds);
    switch (argument->kind) {
    case ARGUMENT_MEMORY:
        read_place(object, argument);
        break;
    case ARGUMENT_BYTES:
        read_bytes(member(object, "bytes"), argument);
        break;
    case ARGUMENT_EMPTY:
        argument->size = read_size(member(object, "size"));
        break;
    case ARGUMENT_SAMPLER:
        argument->normalized = read_word(member(object, "normalized"));
        argument->addressing = read_word(member(object, "addressing"));
        argument->filter = read_word(member(object, "filter"));
        break;
    }
}

static void read_program(struct field program)
{
    struct launch *launch = program.launch;
    struct field units = member(&program, "units");
    size_t length;
    const char *source = json_source(program.value, &length);

    require(program, *source == '{', "is no object");
    launch->program = store_name_of(STORE_SOURCE, source, length);
    launch->link_options = read_optional_text(member(&program, "link_options"), NULL);
    launch->global_variable_size = json_number_of(program.value, "global_variable_size");
    launch->units = allot_list(units, sizeof *launch->units, &launch->unit_count);
    require(units, launch->unit_count, "is empty");
    require(units, launch->unit_count == 1 || launch->link_options,
            "has several parts, and there are no link_options");
    for (struct field unit = first_item(&units); unit.index < launch->unit_count; next_item(&unit))
        read_unit(&unit, &launch->units[unit.index]);
}

static void read_device(const struct field *root)
{
    struct launch *launch = root->launch;

    launch->platform = read_text(member(root, "platform"));
    launch->device = read_text(member(root, "device"));
    launch->driver_version = read_text(member(root, "driver_version"));
    launch->driver = read_optional_text(member(root, "driver"), NULL);
    launch->device_twin = json_number_of(root->value, "device_twin");
}

/* Returns whether the launch has them. */
static bool read_optional_sizes(struct field list, size_t sizes[3])
{
    unsigned count = read_sizes(list, sizes, 3);

    require(list, !count || count == list.launch->dimensions, "is not as long as global");
    return count > 0;
}

static void read_work_sizes(const struct field *root)
{
    struct launch *launch = root->launch;
    struct field global = member(root, "global");

    launch->dimensions = read_sizes(global, launch->global, 3);
    require(global, launch->dimensions, "is empty");
    launch->has_local = read_optional_sizes(member(root, "local"), launch->local);
    launch->has_offset = read_optional_sizes(member(root, "offset"), launch->offset);
}

static void read_ending(const struct field *root)
{
    struct launch *launch = root->launch;
    struct field finished = member(root, "finished");

    launch->is_finished = json_is(finished.value, "true");
    require(finished, launch->is_finished || json_is(finished.value, "false"),
            "is neither true nor false");
    launch->has_failed = json_is(member(root, "failed").value, "true");
}

static void read_captured(const struct field *root)
{
    struct launch *launch = root->launch;
    struct field memory = member(root, "memory"), arguments = member(root, "arguments");

    read_ending(root);
    read_device(root);
    read_work_sizes(root);
    read_program(member(root, "program"));
    launch->memory = allot_list(memory, sizeof *launch->memory, &launch->memory_count);
    for (struct field item = first_item(&memory); item.index < launch->memory_count;
         next_item(&item))
        read_memory(&item, &launch->memory[item.index]);
    launch->arguments = allot_list(arguments, sizeof *launch->arguments, &launch->argument_count);
    for (struct field item = first_item(&arguments); item.index < launch->argument_count;
         next_item(&item))
        read_argument(&item, &launch->arguments[item.index]);
}

const char *launch_parse(struct launch *launch, const char *text, size_t size)
{
    struct json document = {0};
    const struct field root = {.launch = launch, .value = json_parse(&document, text, size)};

    *launch = (struct launch){0};
    require(root, root.value.document, "is cut short, or is no JSON object");
    launch->kernel = read_text(member(&root, "kernel"));
    launch->number = json_number_of(root.value, "number");
    launch->pid = json_number_of(root.value, "pid");
    launch->not_captured = read_optional_text(member(&root, "not_captured"), NULL);
    launch->is_last = json_is(member(&root, "is_last").value, "true");
    if (!launch->not_captured)
        read_captured(&root);
    json_free(&document);
    if (*launch->fault)
        return launch->fault;
    return NULL;
}
