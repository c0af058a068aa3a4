#include "npy_files.h"

#include "common/string_list.h"
#include "common/system.h"
#include "notes.h"

enum {
    HEAD_START = 10, /* the bytes before the description */
    HEAD_ALIGNMENT = 64,
};

static void add_number_type(struct text *text, const struct element *element)
{
    static const char letters[] = {[ELEMENT_BITS] = 'u',
                                   [ELEMENT_SIGNED] = 'i',
                                   [ELEMENT_UNSIGNED] = 'u',
                                   [ELEMENT_FLOAT] = 'f'};
    const uint16_t one = 1;
    char order = '>';

    if (*(const char *)&one)
        order = '<';
    text_add_format(text, "'%c%c%zu'", order, letters[element->class], element->size);
}

static void add_padding(struct text *text, size_t size)
{
    if (size)
        text_add_format(text, "('', '|V%zu'), ", size);
}

/* A member is named by the byte at which it starts, as in the report. */
static void add_structure_type(struct text *text, const struct type *type)
{
    size_t end = 0;

    text_add_char(text, '[');
    for (const struct element *part = type->parts; part != type->parts + type->count; part++) {
        add_padding(text, part->offset - end);
        text_add_format(text, "('at%zu', ", part->offset);
        add_number_type(text, part);
        text_add(text, "), ");
        end = part->offset + part->size;
    }
    add_padding(text, type->size - end);
    text_add_char(text, ']');
}

/* A buffer is flat, so that the report's indexes fit it. An image has its rows and channels. */
static void add_shape(struct text *text, const struct memory *memory, size_t count)
{
    for (size_t i = 3; memory->kind == MEMORY_IMAGE && i--;) {
        if (memory->region[i] > 1 || i == 0)
            text_add_format(text, "%zu, ", memory->region[i]);
        count /= memory->region[i];
    }
    text_add_format(text, "%zu,", count);
}

/* Returns the bytes of the whole elements. */
static size_t write_head(struct text *head, const struct memory *memory, const struct type *type,
                         size_t size)
{
    size_t unit = type->parts->size;

    text_add_bytes(head, "\x93NUMPY\x01\0\0\0", HEAD_START);
    text_add(head, "{'descr': ");
    if (type->parts->stride) {
        add_structure_type(head, type);
        unit = type->size;
    } else {
        add_number_type(head, type->parts);
    }
    text_add(head, ", 'fortran_order': False, 'shape': (");
    add_shape(head, memory, size / unit);
    text_add(head, "), }");
    while ((head->length + 1) % HEAD_ALIGNMENT)
        text_add_char(head, ' ');
    text_add_char(head, '\n');
    head->data[HEAD_START - 2] = (char)((head->length - HEAD_START) & 0xFF);
    head->data[HEAD_START - 1] = (char)((head->length - HEAD_START) >> 8);
    return size - size % unit;
}

/* Drivers and users choose these names, and they must not lead out of the folder. */
static const char *as_file_name(const char *name)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";
    char *copy = format("%.60s", name);

    for (char *at = copy; *at; at++) {
        if (!strchr(harmless, text_lower(*at)))
            *at = '_';
    }
    return copy;
}

static void save(const char *start, const char *side, struct text head, struct os_bytes contents)
{
    const char *path = format("%s.%s.npy", start, as_file_name(side));
    struct cause cause;

    system_remove(path);
    if (os_file_create(path, (struct os_bytes){head.data, head.length}, contents, &cause) !=
        OS_MADE)
        notes_tell(NOTE_UNSAVED, format("cannot write %s: %s", path, cause.text));
}

void npy_files_save(const struct npy_files *files, const struct kernel_run *run, cl_uint index,
                    const struct type *type, const struct comparison *comparison)
{
    static char buffer[UINT16_MAX];
    const struct launch *launch = run->launch;
    const struct kernel_run_name name = kernel_run_argument_name(run, index);
    const char *start = format("%s/%u", files->folder, (unsigned)index);
    const char *replayed_side = files->replayed_side;
    struct text head = TEXT_IN(buffer);
    size_t size =
        write_head(&head, &launch->memory[launch->arguments[index].memory], type, comparison->size);

    if (*name.text)
        start = format("%s-%s", start, as_file_name(name.text));
    if (text_equal_any_case(files->captured_side, replayed_side))
        replayed_side = format("%s-again", replayed_side);
    save(start, files->captured_side, head, (struct os_bytes){comparison->captured.after, size});
    save(start, replayed_side, head, (struct os_bytes){comparison->replayed.after, size});
}
