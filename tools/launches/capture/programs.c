#include "programs.h"

#include "below.h"
#include "globals.h"
#include "heap.h"
#include "known.h"

static void free_program(void *detail)
{
    struct program *program = detail;

    recipe_free(&program->recipe);
    free(program->code);
    free(program);
}

/* Takes over what the detail holds. */
static void add_program(cl_program handle, struct program detail)
{
    struct program *kept = heap_get(sizeof *kept);

    if (!kept) {
        recipe_free(&detail.recipe);
        free(detail.code);
        return;
    }
    *kept = detail;
    if (!kept->code && kept->kind != PROGRAM_LINKED)
        kept->refusal = "memory ran short";
    known_add(
        (struct known){
            .handle = handle, .kind = KNOWN_PROGRAM, .detail = kept, .free_detail = free_program},
        NULL);
}

/* The program holds a reference during the call that needs this. */
static struct program *program_of(cl_program handle)
{
    known_lock();

    const struct known *object = known_find(handle);
    struct program *program = object && object->kind == KNOWN_PROGRAM ? object->detail : NULL;
    known_unlock();
    return program;
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index])
                                     : strlen(strings[index]);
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
    struct program program = {.kind = kind, .code = heap_zeroed(size + 1, 1), .size = size};

    if (program.code)
        memcpy(program.code, code, size);
    return program;
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size,
                                             cl_int *errcode_ret)
{
    cl_program result = BELOW(clCreateProgramWithIL)(context, il, size, errcode_ret);

    if (result)
        add_program(result, with_code(PROGRAM_IL, il, size));
    return result;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *sizes,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *errcode_ret)
{
    cl_program result = BELOW(clCreateProgramWithBinary)(context, count, devices, sizes, binaries,
                                                         statuses, errcode_ret);

    if (!result)
        return NULL;

    struct program program = with_code(PROGRAM_BINARY, binaries[0], sizes[0]);
    for (cl_uint i = 1; i < count; i++) {
        if (sizes[i] != sizes[0] || memcmp(binaries[i], binaries[0], sizes[0]) != 0)
            program.refusal = "its program was made from different binaries for several devices";
    }
    add_program(result, program);
    return result;
}

static bool allows_globals(const char *options)
{
    return options && strstr(options, "-cl-std=CL") && !strstr(options, "-cl-std=CL1");
}

static bool has_kernels(cl_program handle)
{
    known_lock();

    const struct known *kernel = known_first(KNOWN_KERNEL);
    while (kernel && !(kernel->parent && kernel->parent->handle == handle))
        kernel = kernel->next;
    known_unlock();
    return kernel != NULL;
}

/* Before the build, whose callback may already launch a kernel. A program that has kernels cannot
 * be built again. */
static void note_build(cl_program handle, const char *options, const struct recipe_header *headers,
                       size_t count)
{
    struct program *program = program_of(handle);

    if (!program || program->refusal || program->kind == PROGRAM_LINKED ||
        (program->recipe.files && has_kernels(handle)))
        return;

    const bool is_allowed = allows_globals(options);
    recipe_free(&program->recipe);
    program->is_stored = false;
    program->may_have_globals = is_allowed || program->kind != PROGRAM_SOURCE;
    if (program->kind == PROGRAM_SOURCE)
        recipe_add_source(&program->recipe, program->code, options, headers, count);
    else
        recipe_add_code(&program->recipe, program->kind == PROGRAM_IL ? "il" : "binary",
                        (struct os_bytes){program->code, program->size}, options);
    for (const struct recipe_file *file = program->recipe.files; file; file = file->next) {
        if (is_allowed && file->kind == STORE_SOURCE && globals_are_declared(file->data))
            program->recipe.refusal = "its program seems to have global variables";
    }
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, api_program_notify_fn notify, void *data)
{
    note_build(program, options, NULL, 0);
    return BELOW(clBuildProgram)(program, count, devices, options, notify, data);
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *header_programs, const char **names,
                                  api_program_notify_fn notify, void *data)
{
    struct recipe_header *headers = heap_zeroed((size_t)header_count + 1, sizeof *headers);
    size_t known = 0;

    for (cl_uint i = 0; headers && header_programs && names && i < header_count; i++) {
        const struct program *header = program_of(header_programs[i]);

        if (header && header->code && names[i])
            headers[known++] = (struct recipe_header){names[i], header->code};
    }
    if (known == header_count)
        note_build(program, options, headers, known);
    free(headers);
    return BELOW(clCompileProgram)(program, count, devices, options, header_count, header_programs,
                                   names, notify, data);
}

/* A library's units become those of whatever is linked with it. */
static cl_program CL_API_CALL link_program(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const char *options,
                                           cl_uint input_count, const cl_program *inputs,
                                           api_program_notify_fn notify, void *data,
                                           cl_int *errcode_ret)
{
    cl_program result = BELOW(clLinkProgram)(context, count, devices, options, input_count, inputs,
                                             notify, data, errcode_ret);
    struct program linked = {.kind = PROGRAM_LINKED};

    if (!result)
        return NULL;
    linked.recipe.link_options = text_copy(options ? options : "");
    for (cl_uint i = 0; i < input_count; i++) {
        struct program *input = program_of(inputs[i]);

        /* A binary of an object or a library needs no compiling. */
        if (input && input->kind == PROGRAM_BINARY && !input->recipe.files)
            note_build(inputs[i], NULL, NULL, 0);
        if (!input || input->refusal || !linked.recipe.link_options) {
            linked.refusal = "a part of its program cannot be captured";
            break;
        }
        recipe_add_recipe(&linked.recipe, &input->recipe);
        linked.may_have_globals |= input->may_have_globals;
    }
    add_program(result, linked);
    return result;
}

static cl_int CL_API_CALL specialise(cl_program handle, cl_uint id, size_t size, const void *value)
{
    struct program *program = program_of(handle);

    if (program)
        program->refusal = "its program has specialization constants";
    return BELOW(clSetProgramSpecializationConstant)(handle, id, size, value);
}

void programs_add_hooks(void)
{
    HOOK(clCreateProgramWithSource, create_with_source);
    HOOK(clCreateProgramWithIL, create_with_il);
    HOOK(clCreateProgramWithBinary, create_with_binary);
    HOOK(clBuildProgram, build);
    HOOK(clCompileProgram, compile);
    HOOK(clLinkProgram, link_program);
    HOOK(clSetProgramSpecializationConstant, specialise);
}
