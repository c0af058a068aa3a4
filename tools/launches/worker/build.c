#include "build.h"

#include "common/string_list.h"
#include "heap.h"
#include "launches/format/directives.h"
#include "os_program.h"

#define KEEP_NAMES "-cl-kernel-arg-info"

enum {
    PROGRAMS_KEPT = 64,
    PATH_ROOM = 4200,
    LONGEST_LOG = 1024 * 1024,
};

static void write_header_path(struct text *text, const struct launch *launch, size_t unit,
                              size_t file)
{
    size_t start = text->length;

    text_add_format(text, "%s/%.16s-%zu-%zu.h", bench.scratch,
                    strchr(launch->program.text, '/') + 1, unit, file);
    for (; start < text->length; start++) {
        if (text->data[start] == '\\')
            text->data[start] = '/';
    }
}

/* A file's text, in which each #include names the stored header. For the caller to free. */
static const char *rewritten(const struct launch *launch, size_t unit, size_t index,
                             const char *ending, char **result)
{
    const struct unit_file *file = &launch->units[unit].files[index];
    struct contents contents;
    struct span name;
    const char *fault = bench_damage(archive_map(&bench.archive, file->name, &contents));

    if (fault)
        return fault;

    char *source = text_copy_bytes(contents.data, contents.size);
    size_t room =
        contents.size + strlen(ending) + file->include_count * (strlen(bench.scratch) + 80);
    struct text text = {source ? heap_get(room + 1) : NULL, 0, room};
    const char *at = source, *done = source;
    archive_unmap(&contents);
    for (size_t i = 0;
         text.data && i < file->include_count && directives_next(&at, &name) == DIRECTIVE_NAMED;
         i++) {
        if (!file->includes[i])
            continue;
        text_add_bytes(&text, done, (size_t)(name.start - done));
        text_add_char(&text, '"');
        write_header_path(&text, launch, unit, file->includes[i]);
        text_add_char(&text, '"');
        done = name.start + name.length;
    }
    if (text.data) {
        text_add(&text, done);
        text_add(&text, ending);
        text_string(&text);
    }
    free(source);
    *result = text.data;
    return text.data ? NULL : "memory ran short";
}

static const char *write_headers(const struct launch *launch, size_t unit)
{
    static struct cause cause;
    const char *fault = NULL;

    for (size_t i = 1; i < launch->units[unit].file_count && !fault; i++) {
        char path[PATH_ROOM], *header = NULL;
        struct text text = TEXT_IN(path);

        write_header_path(&text, launch, unit, i);
        fault = rewritten(launch, unit, i, "", &header);
        if (!fault &&
            os_file_create(text_string(&text), (struct os_bytes){"", 0},
                           (struct os_bytes){header, strlen(header)}, &cause) == OS_NOT_MADE)
            fault = cause.text;
        free(header);
    }
    return fault;
}

/* `ending` goes after a source. */
static const char *create(const struct launch *launch, size_t unit, const char *ending,
                          cl_program *program)
{
    enum unit_kind kind = launch->units[unit].kind;
    struct contents code = {0};
    cl_int status = CL_SUCCESS;
    char *source = NULL;
    const char *fault =
        kind == UNIT_SOURCE
            ? write_headers(launch, unit)
            : bench_damage(archive_map(&bench.archive, launch->units[unit].files[0].name, &code));

    if (!fault && kind == UNIT_SOURCE)
        fault = rewritten(launch, unit, 0, ending, &source);
    if (fault)
        return fault;
    if (kind == UNIT_SOURCE)
        *program =
            CL(clCreateProgramWithSource)(bench.context, 1, (const char **)&source, NULL, &status);
    else if (kind == UNIT_IL)
        *program = CL(clCreateProgramWithIL)(bench.context, code.data, code.size, &status);
    else
        *program = CL(clCreateProgramWithBinary)(bench.context, 1, &bench.device, &code.size,
                                                 (const unsigned char **)&code.data, NULL, &status);
    free(source);
    archive_unmap(&code);
    return bench_failure("creating its program", status);
}

/* The folders of the machine that it was captured on mean nothing here. */
static const char *options_of(const struct unit *unit, const char *for_source, const char *without)
{
    static char options[LONGEST_TEXT];
    struct text text = TEXT_IN(options);
    struct span option, folder;

    for (const char *at = unit->options; directives_next_option(&at, &option, &folder);) {
        bool is_unwanted = without && span_is(option, without);

        if (!folder.start && !is_unwanted)
            text_add_format(&text, "%.*s ", (int)option.length, option.start);
    }
    text_add(&text, unit->kind == UNIT_SOURCE ? for_source : "");
    return text_string(&text);
}

static const char *with_log(cl_program program, const char *function, cl_int status)
{
    static char log[LONGEST_LOG];

    if (status != CL_SUCCESS && program &&
        CL(clGetProgramBuildInfo)(program, bench.device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log,
                                  NULL) == CL_SUCCESS)
        os_program_say(log);
    return bench_failure(function, status);
}

static const char *link_units(const struct launch *launch, cl_program *program)
{
    cl_program *parts = heap_zeroed(launch->unit_count, sizeof(void *));
    const char *fault = parts ? NULL : "memory ran short";
    cl_int status = CL_SUCCESS;

    for (size_t i = 0; i < launch->unit_count && !fault; i++) {
        fault = create(launch, i, "", &parts[i]);
        if (!fault && launch->units[i].kind != UNIT_BINARY)
            fault = with_log(parts[i], "clCompileProgram",
                             CL(clCompileProgram)(parts[i], 1, &bench.device,
                                                  options_of(&launch->units[i], KEEP_NAMES, NULL),
                                                  0, NULL, NULL, NULL, NULL));
    }
    if (!fault) {
        *program = CL(clLinkProgram)(bench.context, 1, &bench.device, launch->link_options,
                                     (cl_uint)launch->unit_count, parts, NULL, NULL, &status);
        fault = with_log(*program, "clLinkProgram", status);
    }
    for (size_t i = 0; parts && i < launch->unit_count && parts[i]; i++)
        CL(clReleaseProgram)(parts[i]);
    free(parts);
    return fault;
}

static const char *build_whole(const struct launch *launch, cl_program *program)
{
    const char *fault = create(launch, 0, "", program);

    if (fault)
        return fault;
    return with_log(*program, "clBuildProgram",
                    CL(clBuildProgram)(*program, 1, &bench.device,
                                       options_of(launch->units, KEEP_NAMES, NULL), NULL, NULL));
}

/* A failure is kept too, so that each later launch does not wait for the same compiler. */
const char *build_program(const struct launch *launch, cl_program *program)
{
    static struct kept {
        struct store_name name;
        cl_device_id device;
        cl_program program;
        bool has_failed;
    } kept[PROGRAMS_KEPT];
    static size_t next;

    for (size_t i = 0; i < PROGRAMS_KEPT; i++) {
        *program = kept[i].program;
        if (kept[i].device == bench.device && strcmp(kept[i].name.text, launch->program.text) == 0)
            return kept[i].has_failed ? "its program does not build" : NULL;
    }

    struct kept *slot = &kept[next++ % PROGRAMS_KEPT];
    if (slot->program)
        CL(clReleaseProgram)(slot->program);
    *slot = (struct kept){.name = launch->program, .device = bench.device};

    const char *fault = launch->link_options ? link_units(launch, &slot->program)
                                             : build_whole(launch, &slot->program);
    slot->has_failed = fault != NULL;
    *program = slot->program;
    return fault;
}

cl_program build_with_ending(const struct launch *launch, size_t unit, const char *ending)
{
    cl_program program = NULL;

    if (launch->units[unit].kind != UNIT_SOURCE || create(launch, unit, ending, &program))
        return NULL;

    const char *options = options_of(&launch->units[unit], "-w", "-cl-opt-disable");
    if (CL(clBuildProgram)(program, 1, &bench.device, options, NULL, NULL) == CL_SUCCESS)
        return program;
    CL(clReleaseProgram)(program);
    return NULL;
}
