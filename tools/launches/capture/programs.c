#include "programs.h"

#include "below.h"
#include "heap.h"
#include "known.h"
#include "own_binaries.h"

#define SHORT "memory ran short"

static void free_program(void *detail)
{
    struct program *program = detail;

    builds_release(program->builds);
    free(program->code);
    free(program);
}

/* Takes over what the detail holds. */
static void add_program(cl_program handle, struct program detail)
{
    struct program *kept = heap_get(sizeof *kept);

    if (!kept) {
        builds_release(detail.builds);
        free(detail.code);
        return;
    }
    *kept = detail;
    if (!kept->code && kept->kind != PROGRAM_MADE)
        kept->refusal = SHORT;

    struct known object = {
        .handle = handle, .kind = KNOWN_PROGRAM, .detail = kept, .free_detail = free_program};
    known_add(object, NULL);
}

struct program *programs_find(cl_program handle)
{
    const struct known *object = known_find(handle, KNOWN_PROGRAM);

    if (!object)
        return NULL;
    return object->detail;
}

/* The program holds a reference during the call that needs this. */
static struct program *program_of(cl_program handle)
{
    known_lock();

    struct program *program = programs_find(handle);
    known_unlock();
    return program;
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    if (lengths && lengths[index])
        return strnlen(strings[index], lengths[index]);
    return strlen(strings[index]);
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *errcode_ret)
{
    cl_program result =
        BELOW(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    size_t size = 0;

    if (!result)
        return NULL;
    for (cl_uint i = 0; i < count; i++)
        size += length_of(strings, lengths, i);

    struct text text = {heap_zeroed(size + 1, 1), 0, size};
    for (cl_uint i = 0; text.data && i < count; i++)
        text_add_bytes(&text, strings[i], length_of(strings, lengths, i));
    add_program(result, (struct program){.kind = PROGRAM_SOURCE, .code = text.data, .size = size});
    return result;
}

static struct program with_code(enum program_kind kind, const void *code, size_t size)
{
    return (struct program){.kind = kind, .code = text_copy_bytes(code, size), .size = size};
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size,
                                             cl_int *errcode_ret)
{
    cl_program result = BELOW(clCreateProgramWithIL)(context, il, size, errcode_ret);

    if (result)
        add_program(result, with_code(PROGRAM_IL, il, size));
    return result;
}

static struct program with_binaries(cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                    const unsigned char **binaries)
{
    struct build *builds = own_binaries_find(count, devices, sizes, binaries);

    if (builds)
        return (struct program){.kind = PROGRAM_MADE, .builds = builds};

    struct program program = with_code(PROGRAM_BINARY, binaries[0], sizes[0]);
    for (cl_uint i = 1; i < count; i++) {
        if (sizes[i] != sizes[0] || memcmp(binaries[i], binaries[0], sizes[0]) != 0)
            program.refusal = "its program was made from different binaries for several devices";
    }
    return program;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *sizes,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *errcode_ret)
{
    cl_program result = BELOW(clCreateProgramWithBinary)(context, count, devices, sizes, binaries,
                                                         statuses, errcode_ret);

    if (result)
        add_program(result, with_binaries(count, devices, sizes, binaries));
    return result;
}

static cl_int CL_API_CALL get_info(cl_program handle, cl_program_info name, size_t room,
                                   void *value, size_t *size_ret)
{
    cl_int status = BELOW(clGetProgramInfo)(handle, name, room, value, size_ret);
    struct build *builds = NULL;

    if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || !value)
        return status;
    known_lock();

    const struct program *program = programs_find(handle);
    if (program && !program->refusal && program->kind != PROGRAM_BINARY)
        builds = builds_retain(program->builds);
    known_unlock();
    if (builds)
        own_binaries_note(handle, builds, value, room / sizeof(void *));
    known_lock();
    builds_release(builds);
    known_unlock();
    return status;
}

/* NULL if memory is short. */
static struct recipe *recipe_for(const struct program *program, struct sources_build build)
{
    const struct os_bytes code = {program->code, program->size};

    if (!build.options)
        build.options = "";
    if (program->kind == PROGRAM_SOURCE)
        return recipe_of_source(program->code, &build);
    if (program->kind == PROGRAM_IL)
        return recipe_of_code("il", code, build.options);
    return recipe_of_code("binary", code, build.options);
}

/* A build is noted before it starts, since its callback may already make a kernel. Returns the
 * program if there is something for end_build to settle. */
static struct program *begin_build(cl_program handle, cl_uint count, const cl_device_id *devices,
                                   struct sources_build build)
{
    struct program *program = program_of(handle);

    if (!program || !program->code)
        return NULL;

    struct recipe *recipe = recipe_for(program, build);
    known_lock();

    bool is_noted = builds_push(&program->builds, recipe, count, devices);
    if (!is_noted)
        program->refusal = SHORT;
    known_unlock();
    if (!is_noted)
        return NULL;
    known_retain(handle); /* The callback may release it. */
    return program;
}

static void end_build(cl_program handle, struct program *program, cl_int status)
{
    if (!program)
        return;
    known_lock();
    builds_settle(&program->builds, status == CL_SUCCESS);
    known_unlock();
    known_release(handle);
}

static cl_int CL_API_CALL build(cl_program handle, cl_uint count, const cl_device_id *devices,
                                const char *options, api_program_notify_fn notify, void *data)
{
    struct program *program =
        begin_build(handle, count, devices, (struct sources_build){.options = options});
    cl_int status = BELOW(clBuildProgram)(handle, count, devices, options, notify, data);

    end_build(handle, program, status);
    return status;
}

static void refuse(cl_program handle, const char *reason)
{
    known_lock();

    struct program *program = programs_find(handle);
    if (program)
        program->refusal = reason;
    known_unlock();
}

static cl_int CL_API_CALL compile(cl_program handle, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *header_programs, const char **names,
                                  api_program_notify_fn notify, void *data)
{
    struct sources_header *headers = heap_zeroed((size_t)header_count + 1, sizeof *headers);
    struct sources_build given = {.options = options, .headers = headers};

    for (cl_uint i = 0; headers && header_programs && names && i < header_count; i++) {
        const struct program *header = program_of(header_programs[i]);

        if (header && header->code && names[i])
            headers[given.header_count++] = (struct sources_header){names[i], header->code};
    }

    struct program *program = begin_build(handle, count, devices, given);
    free(headers);

    cl_int status = BELOW(clCompileProgram)(handle, count, devices, options, header_count,
                                            header_programs, names, notify, data);
    if (status == CL_SUCCESS && given.header_count < header_count)
        refuse(handle, "a header of its program was not seen to be made");
    end_build(handle, program, status);
    return status;
}

/* With the lock held. A binary of an object or a library needs no compiling. */
static struct recipe *recipe_of_input(cl_program handle, cl_device_id device)
{
    const struct program *input = programs_find(handle);

    if (!input || input->refusal)
        return NULL;
    if (input->kind == PROGRAM_BINARY && !input->builds)
        return recipe_for(input, (struct sources_build){0});
    return recipe_retain(builds_recipe(input->builds, device));
}

/* A library's units become those of whatever is linked with it. */
static void add_link(struct program *linked, cl_device_id device, const char *options,
                     cl_uint input_count, const cl_program *inputs)
{
    struct recipe *recipe = recipe_of_link(options);

    known_lock();
    for (cl_uint i = 0; recipe && i < input_count; i++) {
        struct recipe *part = recipe_of_input(inputs[i], device);

        recipe_add_part(recipe, part);
        recipe_release(part);
    }
    if (!builds_push(&linked->builds, recipe, device != NULL, &device))
        linked->refusal = SHORT;
    known_unlock();
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const char *options,
                                           cl_uint input_count, const cl_program *inputs,
                                           api_program_notify_fn notify, void *data,
                                           cl_int *errcode_ret)
{
    cl_program result = BELOW(clLinkProgram)(context, count, devices, options, input_count, inputs,
                                             notify, data, errcode_ret);
    struct program linked = {.kind = PROGRAM_MADE};

    if (!result)
        return NULL;
    if (!options)
        options = "";
    if (!devices)
        add_link(&linked, NULL, options, input_count, inputs);
    for (cl_uint i = 0; devices && i < count; i++)
        add_link(&linked, devices[i], options, input_count, inputs);
    add_program(result, linked);
    return result;
}

static cl_int CL_API_CALL specialise(cl_program handle, cl_uint id, size_t size, const void *value)
{
    cl_int status = BELOW(clSetProgramSpecializationConstant)(handle, id, size, value);

    if (status == CL_SUCCESS)
        refuse(handle, "its program has specialization constants");
    return status;
}

void programs_add_hooks(void)
{
    HOOK(clCreateProgramWithSource, create_with_source);
    HOOK(clCreateProgramWithIL, create_with_il);
    HOOK(clCreateProgramWithBinary, create_with_binary);
    HOOK(clGetProgramInfo, get_info);
    HOOK(clBuildProgram, build);
    HOOK(clCompileProgram, compile);
    HOOK(clLinkProgram, link_program);
    HOOK(clSetProgramSpecializationConstant, specialise);
}
