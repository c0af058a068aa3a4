#include "build.h"

#include "common/string_list.h"
#include "heap.h"
#include "launches/format/sources.h"
#include "os_program.h"
#include "worker.h"

#define KEEP_NAMES "-cl-kernel-arg-info"

enum {
    PROGRAMS_KEPT = 64,
    PATH_ROOM = 4200,
    LONGEST_LOG = 1024 * 1024,
};

struct build {
    struct store_name name;
    cl_device_id device;
    cl_program program;
    char fault[160], errors[8192];
};

static const struct build *last_build;

/* The copy of a header is this, the unit's number, a hyphen, its own number and ".h". */
static void add_headers_start(struct text *text, const struct launch *launch)
{
    text_add_format(text, "%s/%.16s-", worker.scratch, strchr(launch->program.text, '/') + 1);
}

static cl_program create_from_source(const struct launch *launch, size_t unit, const char *ending,
                                     cl_int *status)
{
    char path[PATH_ROOM], *source = NULL;
    struct text text = TEXT_IN(path);

    add_headers_start(&text, launch);
    text_add_format(&text, "%zu-", unit);
    text_string(&text);
    worker_end_if(sources_unpack(&worker.archive, &launch->units[unit],
                                 (struct sources_place){path, path}, ending, &source));

    cl_program program = CL(clCreateProgramWithSource)(replay_device.context, 1,
                                                       (const char **)&source, NULL, status);
    free(source);
    return program;
}

static cl_program create_from_code(const struct unit *unit, cl_int *status)
{
    struct contents code;
    cl_program program;

    worker_end_if(archive_map(&worker.archive, unit->files[0].name, &code));
    if (unit->kind == UNIT_IL)
        program = CL(clCreateProgramWithIL)(replay_device.context, code.data, code.size, status);
    else
        program =
            CL(clCreateProgramWithBinary)(replay_device.context, 1, &replay_device.id, &code.size,
                                          (const unsigned char **)&code.data, NULL, status);
    archive_unmap(&code);
    return program;
}

/* `ending` goes after a source. */
static const char *create(const struct launch *launch, size_t unit, const char *ending,
                          cl_program *program)
{
    cl_int status = CL_SUCCESS;

    if (launch->units[unit].kind == UNIT_SOURCE)
        *program = create_from_source(launch, unit, ending, &status);
    else
        *program = create_from_code(&launch->units[unit], &status);
    return replay_device_failure("creating its program", status);
}

static const char *options_of(const struct unit *unit, const char *for_source, const char *unwanted)
{
    static char options[LONGEST_TEXT];
    struct text text = TEXT_IN(options);

    sources_add_options(&text, unit, unwanted);
    if (unit->kind == UNIT_SOURCE)
        text_add(&text, for_source);
    return text_string(&text);
}

/* Warnings may fill pages before it. */
static const char *first_error_in(const char *log)
{
    const char *line = strstr(log, "error");

    if (!line)
        return log;
    while (line != log && line[-1] != '\n')
        line--;
    return line;
}

/* `at` follows the start of a copy's path. Returns what follows the path and any line's number, or
 * NULL if it is none of the launch's. A copy has one line more than its header. */
static const char *add_origin(struct text *text, const struct launch *launch, const char *at)
{
    char *rest;
    const unsigned long unit = strtoul(at, &rest, 10);

    if (unit >= launch->unit_count || *rest != '-')
        return NULL;

    const unsigned long file = strtoul(rest + 1, &rest, 10);
    if (file >= launch->units[unit].file_count || !text_starts_with(rest, ".h:"))
        return NULL;

    const unsigned long line = strtoul(rest + strlen(".h:"), &rest, 10);
    text_add_format(text, "%s:%lu", launch->units[unit].files[file].origin, line - 1);
    return rest;
}

/* For compilers that take no notice of #line, such as Oclgrind's. */
static void add_with_origins(struct text *text, const struct launch *launch, const char *log)
{
    char start[PATH_ROOM];
    struct text path = TEXT_IN(start);

    add_headers_start(&path, launch);
    text_string(&path);
    while (*log && text->length < text->capacity) {
        const char *rest = NULL;

        if (text_starts_with(log, start))
            rest = add_origin(text, launch, log + path.length);
        if (rest)
            log = rest;
        else
            text_add_char(text, *log++);
    }
}

static void keep_errors(struct build *build, const struct launch *launch, cl_program program)
{
    static char log[LONGEST_LOG];
    struct text errors = TEXT_IN(build->errors);

    if (CL(clGetProgramBuildInfo)(program, replay_device.id, CL_PROGRAM_BUILD_LOG, sizeof log - 1,
                                  log, NULL) == CL_SUCCESS)
        add_with_origins(&errors, launch, first_error_in(log));
    text_string(&errors);
}

static const char *with_log(struct build *build, const struct launch *launch, cl_program program,
                            const char *function, cl_int status)
{
    if (status != CL_SUCCESS && program)
        keep_errors(build, launch, program);
    return replay_device_failure(function, status);
}

static const char *compile_unit(struct build *build, const struct launch *launch, size_t index,
                                cl_program *part)
{
    const struct unit *unit = &launch->units[index];
    const char *fault = create(launch, index, "", part);

    if (fault || unit->kind == UNIT_BINARY)
        return fault;

    cl_int status = CL(clCompileProgram)(
        *part, 1, &replay_device.id, options_of(unit, KEEP_NAMES, NULL), 0, NULL, NULL, NULL, NULL);
    return with_log(build, launch, *part, "clCompileProgram", status);
}

static const char *link_units(struct build *build, const struct launch *launch)
{
    cl_program *parts = heap_zeroed(launch->unit_count, sizeof(void *));
    const char *fault = NULL;
    cl_int status = CL_SUCCESS;

    if (!parts)
        return "memory ran short";
    for (size_t i = 0; i < launch->unit_count && !fault; i++)
        fault = compile_unit(build, launch, i, &parts[i]);
    if (!fault) {
        build->program =
            CL(clLinkProgram)(replay_device.context, 1, &replay_device.id, launch->link_options,
                              (cl_uint)launch->unit_count, parts, NULL, NULL, &status);
        fault = with_log(build, launch, build->program, "clLinkProgram", status);
    }
    for (size_t i = 0; i < launch->unit_count && parts[i]; i++)
        CL(clReleaseProgram)(parts[i]);
    free(parts);
    return fault;
}

static const char *build_afresh(struct build *build, const struct launch *launch)
{
    if (launch->link_options)
        return link_units(build, launch);

    const char *fault = create(launch, 0, "", &build->program);
    if (fault)
        return fault;

    cl_int status = CL(clBuildProgram)(build->program, 1, &replay_device.id,
                                       options_of(launch->units, KEEP_NAMES, NULL), NULL, NULL);
    return with_log(build, launch, build->program, "clBuildProgram", status);
}

static const struct build *build_for(const struct launch *launch)
{
    static struct build kept[PROGRAMS_KEPT];
    static size_t next;

    for (size_t i = 0; i < PROGRAMS_KEPT; i++) {
        if (kept[i].device == replay_device.id &&
            strcmp(kept[i].name.text, launch->program.text) == 0)
            return &kept[i];
    }

    struct build *build = &kept[next++ % PROGRAMS_KEPT];
    if (build->program)
        CL(clReleaseProgram)(build->program);
    *build = (struct build){.name = launch->program, .device = replay_device.id};

    const char *fault = build_afresh(build, launch);
    struct text text = TEXT_IN(build->fault);
    if (fault)
        text_add(&text, fault);
    text_string(&text);
    return build;
}

const char *build_program(const struct launch *launch, cl_program *program)
{
    last_build = build_for(launch);
    *program = last_build->program;
    if (!*last_build->fault)
        return NULL;
    os_program_say(last_build->errors);
    return last_build->fault;
}

const char *build_errors(void)
{
    if (!last_build)
        return "";
    return last_build->errors;
}

cl_program build_with_ending(const struct launch *launch, size_t unit, const char *ending)
{
    cl_program program = NULL;

    if (launch->units[unit].kind != UNIT_SOURCE || create(launch, unit, ending, &program))
        return NULL;

    const char *options = options_of(&launch->units[unit], "-w", "-cl-opt-disable");
    if (CL(clBuildProgram)(program, 1, &replay_device.id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    CL(clReleaseProgram)(program);
    return NULL;
}
