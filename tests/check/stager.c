/* Builds a source on the first device, and takes the steps of a script.
 *
 *   stager SOURCE-FILE OPTIONS STEP...
 *
 * Memory is named by one small letter. Each step is one word, with commas between its parts:
 *
 *   set,x,SIZE       a buffer of the floats 1, 2, 3...
 *   unset,x,SIZE     one that nothing has written
 *   plain,x,SIZE     like set, but no sub-buffer: the others have room round them to overrun into
 *   host,x,SIZE      like set, on the program's own pointer
 *   svm,x,SIZE       SVM that nothing has written
 *   part,x,y,AT,SIZE a part of y: a sub-buffer if y is plain, or a pointer into SVM
 *   image,x,WIDTH    a row of float pixels
 *   write,x,AT,SIZE  floats, as set has them. Also fill, with zeros; and map, which writes zeros
 *   copy,x,y,FROM,TO,SIZE
 *   run,KERNEL,GLOBAL,LOCAL,ARGUMENT...   GLOBAL may be like 8x4; LOCAL may be 0. An argument is a
 *                    letter, an int, or a float with a point
 *   again,COUNT      repeats the last launch
 *   print,x,INDEX    a float
 *   exit,STATUS */
#include "api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM = 2 * 1024 * 1024,
    MOST_PARTS = 24,
};

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static char *parts[MOST_PARTS];

static struct memory {
    cl_mem object;
    char *svm;
} memories[26];

static struct {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global[2], local[2];
} last;

static void require(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    printf("%s failed with %d\n", parts[0], (int)status);
    exit(3);
}

static size_t number(int part)
{
    return strtoul(parts[part], NULL, 10);
}

static struct memory *memory(int part)
{
    return &memories[*parts[part] - 'a'];
}

/* Lasts, with room on both sides. */
static char *floats(size_t size)
{
    static char *kept[256];
    static size_t count;
    char *room = kept[count++ % 256] = calloc(size + 2 * (size_t)ROOM + 4096, 1);

    if (!room)
        exit(3);

    char *start = room + ROOM + (4096 - (uintptr_t)room % 4096);
    for (size_t i = 0; 4 * i < size; i++)
        memcpy(start + 4 * i, &(float){(float)(i + 1)}, 4);
    return start;
}

static cl_mem buffer(cl_mem_flags flags, size_t size, void *data)
{
    cl_int status;
    cl_mem object = clCreateBuffer(context, flags, size, data, &status);

    require(status);
    return object;
}

static cl_mem part_of(cl_mem whole, size_t at, size_t size)
{
    cl_int status;
    cl_mem object = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){at, size}, &status);

    require(status);
    return object;
}

static void step_unset(void)
{
    cl_mem whole = buffer(CL_MEM_READ_WRITE, number(2) + 2 * (size_t)ROOM, NULL);

    *memory(1) = (struct memory){part_of(whole, ROOM, number(2)), NULL};
}

static void write_floats(const struct memory *to, size_t at, size_t size)
{
    if (to->svm)
        require(
            clEnqueueSVMMemcpy(queue, CL_TRUE, to->svm + at, floats(size), size, 0, NULL, NULL));
    else
        require(clEnqueueWriteBuffer(queue, to->object, CL_TRUE, at, size, floats(size), 0, NULL,
                                     NULL));
}

static void step_set(void)
{
    step_unset();
    write_floats(memory(1), 0, number(2));
}

static void step_plain(void)
{
    *memory(1) = (struct memory){buffer(CL_MEM_COPY_HOST_PTR, number(2), floats(number(2))), NULL};
}

static void step_host(void)
{
    *memory(1) = (struct memory){buffer(CL_MEM_USE_HOST_PTR, number(2), floats(number(2))), NULL};
}

static void step_svm(void)
{
    *memory(1) = (struct memory){NULL, clSVMAlloc(context, CL_MEM_READ_WRITE, number(2), 0)};
    require(!memory(1)->svm);
}

static void step_part(void)
{
    if (memory(2)->svm)
        *memory(1) = (struct memory){NULL, memory(2)->svm + number(3)};
    else
        *memory(1) = (struct memory){part_of(memory(2)->object, number(3), number(4)), NULL};
}

static void step_image(void)
{
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = number(2), .image_height = 1};
    cl_int status;

    *memory(1) = (struct memory){clCreateImage(context, 0, &format, &shape, NULL, &status), NULL};
    require(status);
}

static void step_write(void)
{
    write_floats(memory(1), number(2), number(3));
}

static void step_fill(void)
{
    require(
        clEnqueueFillBuffer(queue, memory(1)->object, "", 1, number(2), number(3), 0, NULL, NULL));
}

static void step_map(void)
{
    cl_int status;
    void *data = clEnqueueMapBuffer(queue, memory(1)->object, CL_TRUE, CL_MAP_WRITE, number(2),
                                    number(3), 0, NULL, NULL, &status);

    require(status);
    memset(data, 0, number(3));
    require(clEnqueueUnmapMemObject(queue, memory(1)->object, data, 0, NULL, NULL));
}

static void step_copy(void)
{
    require(clEnqueueCopyBuffer(queue, memory(1)->object, memory(2)->object, number(3), number(4),
                                number(5), 0, NULL, NULL));
}

static cl_int give(cl_uint index, int part)
{
    const char *word = parts[part];

    if (strchr(word, '.'))
        return clSetKernelArg(last.kernel, index, 4, &(float){strtof(word, NULL)});
    if (*word < 'a')
        return clSetKernelArg(last.kernel, index, 4, &(int){(int)strtol(word, NULL, 10)});
    if (memory(part)->svm)
        return clSetKernelArgSVMPointer(last.kernel, index, memory(part)->svm);
    return clSetKernelArg(last.kernel, index, sizeof(cl_mem), &memory(part)->object);
}

static void launch(void)
{
    const size_t *local = NULL;

    if (last.local[0])
        local = last.local;
    require(clEnqueueNDRangeKernel(queue, last.kernel, last.dimensions, NULL, last.global, local, 0,
                                   NULL, NULL));
}

static void step_run(void)
{
    const char *height = strchr(parts[2], 'x');
    cl_int status;

    last.kernel = clCreateKernel(program, parts[1], &status);
    require(status);
    last.dimensions = 1;
    last.global[0] = number(2);
    last.local[0] = number(3);
    last.local[1] = 1;
    if (height)
        last.global[last.dimensions++] = strtoul(height + 1, NULL, 10);
    for (int part = 4; parts[part]; part++)
        require(give((cl_uint)part - 4, part));
    launch();
}

static void step_again(void)
{
    for (size_t i = 0; i < number(1); i++)
        launch();
}

static void step_print(void)
{
    float value = 0;

    require(clEnqueueReadBuffer(queue, memory(1)->object, CL_TRUE, 4 * number(2), 4, &value, 0,
                                NULL, NULL));
    printf("%s[%s]=%g\n", parts[1], parts[2], value);
}

static void step_exit(void)
{
    exit((int)number(1));
}

static void take_step(char *word)
{
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {
        {"set", step_set},     {"unset", step_unset}, {"plain", step_plain}, {"host", step_host},
        {"svm", step_svm},     {"part", step_part},   {"image", step_image}, {"write", step_write},
        {"fill", step_fill},   {"map", step_map},     {"copy", step_copy},   {"run", step_run},
        {"again", step_again}, {"print", step_print}, {"exit", step_exit},
    };

    parts[0] = strtok(word, ",");
    for (int i = 1; i < MOST_PARTS - 1; i++)
        parts[i] = strtok(NULL, ",");
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (strcmp(steps[i].name, parts[0]) == 0) {
            steps[i].take();
            require(clFinish(queue));
            return;
        }
    }
    require(CL_INVALID_VALUE);
}

static void build(const char *path, const char *options, cl_device_id device)
{
    static char text[64 * 1024];
    const char *source = text;
    FILE *file = fopen(path, "rb");

    if (!file || !fread(text, 1, sizeof text - 1, file) || fclose(file) != 0)
        exit(3);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        puts(text);
    }
    require(status);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;

    parts[0] = "starting";
    if (argc < 3)
        return 2;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    build(argv[1], argv[2], device);
    for (int i = 3; i < argc; i++)
        take_step(argv[i]);
    return 0;
}
