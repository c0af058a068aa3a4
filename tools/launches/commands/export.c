#include "export.h"

#include "common/pool.h"
#include "common/string_list.h"
#include "launches/format/sources.h"

#include <stdlib.h>

#define LAUNCH_GOES_HERE "@LAUNCH@\n"

enum {
    ROOM_FOR_ONE = 512, /* the text for one unit, memory or argument, beside its own bytes */
    ESCAPE_SIZE = 4,
};

/* exported_main.c.in, line by line. */
static const char *const main_lines[] = {
#include "exported_main.def"
};

static const char *write_file(const char *path, const char *data, size_t size)
{
    struct cause cause;

    if (os_file_create(path, (struct os_bytes){"", 0}, (struct os_bytes){data, size}, &cause) ==
        OS_MADE)
        return NULL;
    return format("cannot write %s: %s", path, cause.text);
}

static const char *write_data(const struct archive *archive, const struct memory *memory,
                              const char *stored, const char *path)
{
    struct contents contents;
    const char *fault;

    if (memory)
        fault = archive_map_memory(archive, memory, stored, &contents);
    else
        fault = archive_map(archive, stored, &contents);
    if (!fault)
        fault = write_file(path, contents.data, contents.size);
    archive_unmap(&contents);
    return fault;
}

static const char *unit_name(const struct launch *launch, size_t index)
{
    static const char *const endings[] = {
        [UNIT_SOURCE] = "cl", [UNIT_IL] = "spv", [UNIT_BINARY] = "bin"};

    return format("unit%zu.%s", index, endings[launch->units[index].kind]);
}

static const char *write_unit(const struct archive *archive, const struct launch *launch,
                              size_t index, const char *folder)
{
    const struct unit *unit = &launch->units[index];
    const char *headers = format("unit%zu-header", index);
    const char *path = format("%s/%s", folder, unit_name(launch, index));
    char *source = NULL;

    if (unit->kind != UNIT_SOURCE)
        return write_data(archive, NULL, unit->files[0].name, path);

    const struct sources_place place = {format("%s/%s", folder, headers), headers};
    const char *fault = sources_unpack(archive, unit, place, "", &source);
    if (!fault)
        fault = write_file(path, source, strlen(source));
    free(source);
    return fault;
}

/* As a string of C. A question mark could start a trigraph. */
static void add_literal(struct text *text, const char *bytes, size_t size)
{
    text_add_char(text, '"');
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = (unsigned char)bytes[i];

        if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
            text_add_format(text, "\\%03o", byte);
        else
            text_add_char(text, bytes[i]);
    }
    text_add_char(text, '"');
}

static void add_string(struct text *text, const char *name, const char *value)
{
    text_add_format(text, "static const char *const %s = ", name);
    if (value)
        add_literal(text, value, strlen(value));
    else
        text_add(text, "NULL");
    text_add(text, ";\n");
}

static void add_sizes(struct text *text, const size_t sizes[3])
{
    text_add_format(text, "{%zu, %zu, %zu}", sizes[0], sizes[1], sizes[2]);
}

static void add_work(struct text *text, const struct launch *launch)
{
    add_string(text, "kernel_name", launch->kernel);
    add_string(text, "captured_on",
               format("%s (%s %s)", launch->device, launch->platform, launch->driver_version));
    text_add_format(text, "static const cl_uint dimensions = %u;\n", launch->dimensions);
    text_add(text, "static const size_t global_size[] = ");
    add_sizes(text, launch->global);
    text_add(text, ";\nstatic const size_t global_offset[] = ");
    add_sizes(text, launch->offset);
    text_add(text, ";\nstatic const size_t local_size[] = ");
    add_sizes(text, launch->local);
    text_add(text, "; /* zeros leave it to the driver */\n");
}

static void add_units(struct text *text, const struct launch *launch)
{
    static const char *const kinds[] = {
        [UNIT_SOURCE] = "SOURCE", [UNIT_IL] = "IL", [UNIT_BINARY] = "BINARY"};
    static char buffer[LONGEST_TEXT];

    add_string(text, "link_options", launch->link_options);
    text_add(text, "\nstatic struct unit units[] = {\n");
    for (size_t i = 0; i < launch->unit_count; i++) {
        struct text options = TEXT_IN(buffer);

        sources_add_options(&options, &launch->units[i], NULL);
        text_add_format(text, "    {.kind = %s, .file = \"%s\", .options = ",
                        kinds[launch->units[i].kind], unit_name(launch, i));
        add_literal(text, options.data, options.length);
        text_add(text, "},\n");
    }
    text_add(text, "    {.file = NULL},\n};\n");
}

static void add_memory(struct text *text, const struct launch *launch)
{
    text_add(text, "\nstatic struct memory memory[] = {\n");
    for (size_t i = 0; i < launch->memory_count; i++) {
        const struct memory *memory = &launch->memory[i];

        text_add_format(text, "    {.before = \"memory%zu-before.bin\", ", i);
        if (memory->after)
            text_add_format(text, ".expected = \"memory%zu-expected.bin\", ", i);
        text_add_format(text, ".size = %zu, .flags = %u", memory->size, (unsigned)memory->flags);
        if (memory->kind == MEMORY_IMAGE) {
            text_add_format(text, ",\n     .image_type = 0x%X, .format = {0x%X, 0x%X}, .region = ",
                            (unsigned)memory->image_type, (unsigned)memory->channel_order,
                            (unsigned)memory->channel_type);
            add_sizes(text, memory->region);
        }
        text_add(text, "},\n");
    }
    text_add(text, "    {.before = NULL},\n};\n");
}

static void add_argument(struct text *text, const struct argument *argument)
{
    switch (argument->kind) {
    case ARGUMENT_MEMORY:
        text_add_format(text, "MEMORY, .memory = %zu, .offset = %zu, .size = %zu", argument->memory,
                        argument->offset, argument->size);
        break;
    case ARGUMENT_BYTES:
        text_add_format(text, "VALUE, .size = %zu, .bytes = ", argument->size);
        add_literal(text, (const char *)argument->bytes, argument->size);
        break;
    case ARGUMENT_EMPTY:
        text_add_format(text, "VALUE, .size = %zu, .bytes = NULL", argument->size);
        break;
    case ARGUMENT_SAMPLER:
        text_add_format(text, "SAMPLER, .sampler = {%u, 0x%X, 0x%X}",
                        (unsigned)argument->normalized, (unsigned)argument->addressing,
                        (unsigned)argument->filter);
        break;
    }
}

static void add_launch(struct text *text, const struct launch *launch)
{
    add_work(text, launch);
    add_units(text, launch);
    add_memory(text, launch);
    text_add(text, "\nstatic const struct argument arguments[] = {\n");
    for (size_t i = 0; i < launch->argument_count; i++) {
        text_add(text, "    {.kind = ");
        add_argument(text, &launch->arguments[i]);
        text_add(text, "},\n");
    }
    text_add(text, "    {.kind = NO_MORE},\n};\n");
}

static size_t room_for_main(const struct launch *launch)
{
    size_t escaped = strlen(launch->kernel) + LONGEST_TEXT;
    size_t plain =
        ROOM_FOR_ONE * (4 + launch->unit_count + launch->memory_count + launch->argument_count);

    if (launch->link_options)
        escaped += strlen(launch->link_options);
    for (size_t i = 0; i < launch->unit_count; i++)
        escaped += strlen(launch->units[i].options) + 1;
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].kind == ARGUMENT_BYTES)
            escaped += launch->arguments[i].size;
    }
    for (size_t i = 0; i < COUNT_OF(main_lines); i++)
        plain += strlen(main_lines[i]);
    return plain + ESCAPE_SIZE * escaped;
}

static const char *write_main(const struct launch *launch, const char *folder)
{
    const size_t room = room_for_main(launch);
    struct text text = {must(malloc(room + 1)), 0, room};

    for (size_t i = 0; i < COUNT_OF(main_lines); i++) {
        if (strcmp(main_lines[i], LAUNCH_GOES_HERE) == 0)
            add_launch(&text, launch);
        else
            text_add(&text, main_lines[i]);
    }
    return write_file(format("%s/main.c", folder), text.data, text.length);
}

const char *export_launch(const struct archive *archive, const struct launch *launch,
                          const char *folder)
{
    struct cause cause;
    const char *fault = NULL;

    if (os_folder_make_private(folder, &cause) == OS_NOT_MADE)
        return format("%s", cause.text);
    for (size_t i = 0; i < launch->unit_count && !fault; i++)
        fault = write_unit(archive, launch, i, folder);
    for (size_t i = 0; i < launch->memory_count && !fault; i++) {
        const struct memory *memory = &launch->memory[i];

        fault = write_data(archive, memory, memory->before,
                           format("%s/memory%zu-before.bin", folder, i));
        if (!fault && memory->after)
            fault = write_data(archive, memory, memory->after,
                               format("%s/memory%zu-expected.bin", folder, i));
    }
    if (fault)
        return fault;
    return write_main(launch, folder);
}
