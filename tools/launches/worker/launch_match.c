#include "launch_match.h"

#include "common/string_list.h"
#include "launches/format/sources.h"
#include "os_path.h"
#include "worker.h"

#include <stdlib.h>

enum {
    LONGEST_QUOTE = 120
};

static const struct mismatch none;

struct sides {
    struct launch_side one, other;
};

static struct mismatch contrast(const struct sides *sides, const char *aspect, const char *subject,
                                const char *one, const char *other)
{
    return (struct mismatch){aspect, format("%s is %s with %s, and %s with %s", subject, one,
                                            sides->one.name, other, sides->other.name)};
}

static struct mismatch contrast_counts(const struct sides *sides, const char *aspect,
                                       const char *subject, uint64_t one, uint64_t other)
{
    if (one == other)
        return none;
    return contrast(sides, aspect, subject, format("%llu", (unsigned long long)one),
                    format("%llu", (unsigned long long)other));
}

static struct mismatch match_kernel(const struct sides *sides)
{
    const struct launch *one = sides->one.launch, *other = sides->other.launch;

    if (strcmp(one->kernel, other->kernel) != 0)
        return contrast(sides, "kernel", "the kernel", one->kernel, other->kernel);
    return contrast_counts(sides, "kernel", "the kernel's place among the launches", one->number,
                           other->number);
}

static size_t line_length(const char *line)
{
    return strcspn(line, "\r\n");
}

static const char *next_line(const char *line)
{
    line += line_length(line);
    if (*line == '\r')
        line++;
    if (*line == '\n')
        line++;
    return line;
}

static const char *quoted(const char *text, size_t length)
{
    if (length > LONGEST_QUOTE)
        return format("\"%.*s...\"", LONGEST_QUOTE, text);
    return format("\"%.*s\"", (int)length, text);
}

/* Two machines may end their lines differently. */
static struct mismatch match_lines(const struct sides *sides, const char *file, const char *one,
                                   const char *other)
{
    for (size_t number = 1; *one || *other; number++) {
        const size_t length = line_length(one);

        if (length != line_length(other) || memcmp(one, other, length) != 0)
            return contrast(sides, "source", format("line %zu of %s", number, file),
                            quoted(one, length), quoted(other, line_length(other)));
        one = next_line(one);
        other = next_line(other);
    }
    return none;
}

static struct mismatch match_file(const struct sides *sides, const struct unit_file *one,
                                  const struct unit_file *other)
{
    const char *file = "its source";
    struct source mine, theirs;

    if (strcmp(one->name, other->name) == 0)
        return none;
    if (*one->origin)
        file = format("its source's header %s", os_path_name(one->origin));
    worker_end_if(archive_read_source(sides->one.archive, one->name, &mine));
    worker_end_if(archive_read_source(sides->other.archive, other->name, &theirs));

    struct mismatch found = match_lines(sides, file, mine.text, theirs.text);
    free(mine.text);
    free(theirs.text);
    return found;
}

/* Each driver has binaries of its own, so those cannot be expected to match. */
static struct mismatch match_unit(const struct sides *sides, const struct unit *one,
                                  const struct unit *other)
{
    static const char *const kinds[] = {"text", "SPIR-V", "a binary"};
    struct mismatch found = none;

    if (one->kind == UNIT_BINARY || other->kind == UNIT_BINARY)
        return none;
    if (one->kind != other->kind)
        return contrast(sides, "source", "its source", kinds[one->kind], kinds[other->kind]);
    if (one->kind == UNIT_IL && strcmp(one->files->name, other->files->name) != 0)
        return contrast(sides, "source", "its source", one->files->name, other->files->name);
    for (size_t i = 0; i < one->file_count && i < other->file_count && !found.aspect; i++)
        found = match_file(sides, &one->files[i], &other->files[i]);
    if (found.aspect)
        return found;
    return contrast_counts(sides, "source", "the number of its source's files", one->file_count,
                           other->file_count);
}

static struct mismatch match_source(const struct sides *sides)
{
    const struct launch *one = sides->one.launch, *other = sides->other.launch;
    struct mismatch found = contrast_counts(sides, "source", "the number of its sources",
                                            one->unit_count, other->unit_count);

    for (size_t i = 0; i < one->unit_count && !found.aspect; i++)
        found = match_unit(sides, &one->units[i], &other->units[i]);
    return found;
}

static const char *write_options(struct text text, const struct launch *launch)
{
    for (size_t i = 0; i < launch->unit_count; i++)
        sources_add_options(&text, &launch->units[i], NULL);
    if (launch->link_options)
        text_add(&text, launch->link_options);
    text_string(&text);
    return text_trim(text.data);
}

/* Long options are quoted from the one in which they part. */
static struct mismatch match_options(const struct sides *sides)
{
    static char mine[LONGEST_TEXT], theirs[LONGEST_TEXT];
    const char *one = write_options(TEXT_IN(mine), sides->one.launch);
    const char *other = write_options(TEXT_IN(theirs), sides->other.launch);
    size_t start = 0;

    if (strcmp(one, other) == 0)
        return none;
    for (size_t i = 0; one[i] == other[i]; i++) {
        if (one[i] == '-' && i && one[i - 1] == ' ')
            start = i;
    }
    if (!start)
        return contrast(sides, "options", "the text of its build options", quoted(one, strlen(one)),
                        quoted(other, strlen(other)));
    return contrast(sides, "options", "the rest of its build options",
                    quoted(one + start, strlen(one + start)),
                    quoted(other + start, strlen(other + start)));
}

static void add_sizes(struct text *text, const char *words, const size_t *sizes, unsigned count)
{
    text_add_format(text, "%s%zu", words, sizes[0]);
    for (unsigned i = 1; i < count; i++)
        text_add_format(text, "x%zu", sizes[i]);
}

static const char *write_work_size(struct text text, const struct launch *launch)
{
    add_sizes(&text, "", launch->global, launch->dimensions);
    if (launch->has_local)
        add_sizes(&text, " in groups of ", launch->local, launch->dimensions);
    if (launch->offset[0] || launch->offset[1] || launch->offset[2])
        add_sizes(&text, " from ", launch->offset, launch->dimensions);
    return text_string(&text);
}

static struct mismatch match_work_size(const struct sides *sides)
{
    char mine[256], theirs[256];
    const char *one = write_work_size(TEXT_IN(mine), sides->one.launch);
    const char *other = write_work_size(TEXT_IN(theirs), sides->other.launch);

    if (strcmp(one, other) == 0)
        return none;
    return contrast(sides, "work_size", "its work size", one, other);
}

static void add_memory(struct text *text, const struct argument *argument,
                       const struct memory *memory)
{
    if (memory->kind == MEMORY_IMAGE) {
        add_sizes(text, "an image of ", memory->region, 3);
        text_add_format(text, " in the format 0x%X, 0x%X", (unsigned)memory->channel_order,
                        (unsigned)memory->channel_type);
    } else {
        text_add_format(text, "%zu bytes", argument->size);
    }
    if (argument->size != memory->size)
        text_add_format(text, " from %zu of %zu", argument->offset, memory->size);
    text_add_format(text, " (memory %zu)", argument->memory);
}

static const char *write_argument(struct text text, const struct launch *launch, size_t index)
{
    const struct argument *argument = &launch->arguments[index];

    if (argument->kind == ARGUMENT_MEMORY)
        add_memory(&text, argument, &launch->memory[argument->memory]);
    else if (argument->kind == ARGUMENT_BYTES)
        text_add_format(&text, "a value of %zu bytes", argument->size);
    else if (argument->kind == ARGUMENT_EMPTY)
        text_add_format(&text, "%zu bytes of local memory", argument->size);
    else
        text_add_format(&text, "a sampler of the modes %u, 0x%X, 0x%X",
                        (unsigned)argument->normalized, (unsigned)argument->addressing,
                        (unsigned)argument->filter);
    return text_string(&text);
}

static struct mismatch match_arguments(const struct sides *sides)
{
    const struct launch *one = sides->one.launch, *other = sides->other.launch;
    struct mismatch found = contrast_counts(sides, "inputs", "the number of its inputs",
                                            one->argument_count, other->argument_count);

    for (size_t i = 0; i < one->argument_count && !found.aspect; i++) {
        char mine[256], theirs[256];

        if (strcmp(write_argument(TEXT_IN(mine), one, i),
                   write_argument(TEXT_IN(theirs), other, i)) != 0)
            found = contrast(sides, "inputs", format("among its inputs, argument %zu", i), mine,
                             theirs);
    }
    if (!found.aspect)
        found = contrast_counts(sides, "inputs", "the number of its inputs' pieces of memory",
                                one->memory_count, other->memory_count);
    for (size_t i = 0; i < one->memory_count && !found.aspect; i++)
        found = contrast_counts(sides, "inputs", "the size of one of its inputs",
                                one->memory[i].size, other->memory[i].size);
    return found;
}

bool launch_match_arguments(struct launch_side one, struct launch_side other)
{
    return !match_arguments(&(struct sides){one, other}).aspect;
}

struct mismatch launch_match(struct launch_side one, struct launch_side other)
{
    static struct mismatch (*const steps[])(const struct sides *) = {
        match_source, match_options, match_work_size, match_arguments};
    const struct sides sides = {one, other};
    struct mismatch found = match_kernel(&sides);

    if (one.launch->not_captured || other.launch->not_captured)
        return found;
    for (size_t i = 0; i < COUNT_OF(steps) && !found.aspect; i++)
        found = steps[i](&sides);
    return found;
}
