/* Takes each argument as a step on the last device, and prints any error. `N*STEP` repeats one.
 * capture_script 'buffer a 64 32' 'gate g' 'add a a 16 <g' 'open g' 'show a' */
#include "script.h"

#include "os.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define KERNEL(name, parameters) "kernel void " name "(" parameters ")"
#define TWO_BUFFERS "volatile global int *a, global int *b"

/* Each is built when it is first launched. `slow` writes late, and `spin` polls. */
static struct kernel {
    const char *name, *source;
    cl_kernel handle;
} kernels[] = {
    {"add", KERNEL("add", TWO_BUFFERS) "{ a[get_global_id(0)] += b[get_global_id(0)] * N; }", NULL},
    {"slow", KERNEL("slow", TWO_BUFFERS) "{ for (int i = 0; i < 50000000; i++) a[1]; a[0] = 7; }",
     NULL},
    {"spin", KERNEL("spin", TWO_BUFFERS) "{ while (a[0] != 2) {} }", NULL},
    {"wild", KERNEL("wild", TWO_BUFFERS) "{ a[(1L << 44) + get_global_id(0)] = 1; }", NULL},
    {"three", KERNEL("three", TWO_BUFFERS ", global int *c") "{ a[0] += b[0] + c[0]; }", NULL},
    {"look", KERNEL("look", "read_only image3d_t a") "{}", NULL},
};

cl_context script_context;
cl_command_queue script_queue;
static cl_platform_id platform;
static cl_device_id device;
static struct object objects[128];
static cl_kernel last_kernel;

static cl_kernel build(const struct kernel *kernel, const char *options)
{
    const char *source = kernel->source;
    cl_program program = clCreateProgramWithSource(script_context, 1, &source, NULL, NULL);

    clBuildProgram(program, 1, &device, "-DN=0", NULL, NULL);
    clBuildProgram(program, 1, &device, options, NULL, NULL);
    clBuildProgram(program, 1, NULL, "-DN=9", NULL, NULL);

    cl_kernel handle = clCreateKernel(program, kernel->name, NULL);
    clReleaseProgram(program);
    return handle;
}

/* KERNEL MEMORY... GLOBAL LOCAL */
static cl_int launch(struct kernel *kernel, const struct step *step)
{
    const size_t *local = NULL;

    if (!kernel->handle)
        kernel->handle = build(kernel, "-DN=1");
    last_kernel = kernel->handle;
    for (cl_uint i = 0; step->objects[i]; i++) {
        if (step->objects[i]->kind == OBJECT_SVM)
            clSetKernelArgSVMPointer(last_kernel, i, step->objects[i]->handle);
        else
            clSetKernelArg(last_kernel, i, sizeof(void *), &step->objects[i]->handle);
    }
    if (step->numbers[1])
        local = &step->numbers[1];
    return clEnqueueNDRangeKernel(script_queue, last_kernel, 1, NULL, step->numbers, local,
                                  EVENTS_OF(step));
}

/* Makes `add` anew, with these options. */
static cl_int rebuild(const struct step *step)
{
    kernels[0].handle = build(&kernels[0], step->text + 1);
    return CL_SUCCESS;
}

/* queue NAME PROPERTIES turns to that queue, and makes it if it is new. */
static cl_int turn_to_queue(const struct step *step)
{
    cl_int status = CL_SUCCESS;

    if (!step->objects[0]->handle)
        step->objects[0]->handle =
            clCreateCommandQueue(script_context, device, step->numbers[0], &status);
    script_queue = step->objects[0]->handle;
    return status;
}

static cl_int make_gate(const struct step *step)
{
    cl_int status;

    step->objects[0]->handle = clCreateUserEvent(script_context, &status);
    return status;
}

/* open NAME ERROR sets a user event, to the negative of that number. */
static cl_int open_gate(const struct step *step)
{
    return clSetUserEventStatus(step->objects[0]->handle, -(cl_int)step->numbers[0]);
}

static cl_int wait_for(const struct step *step)
{
    return clWaitForEvents(1, (cl_event *)&step->objects[0]->handle);
}

/* Prints an event's type and status, and the times at which it started and ended. */
static cl_int print_event(const struct step *step)
{
    cl_event event = step->objects[0]->handle;
    cl_command_type type = 0;
    cl_ulong times[2] = {0};
    cl_int state = 0;

    clRetainEvent(event);
    clReleaseEvent(event);
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof *times, &times[0], NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof *times, &times[1], NULL);
    printf("%#x %d %llu\n", (unsigned)type, (int)state, (unsigned long long)(times[1] - times[0]));
    return clReleaseEvent(event);
}

static cl_int launch_again(void)
{
    const size_t one = 1;

    return clEnqueueNDRangeKernel(script_queue, last_kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
}

/* Launches a clone of the last kernel. Given SVM, it first names that as reachable. */
static cl_int launch_clone(const struct step *step)
{
    if (step->objects[0])
        clSetKernelExecInfo(last_kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *),
                            &step->objects[0]->handle);
    last_kernel = clCloneKernel(last_kernel, NULL);
    return launch_again();
}

static atomic_bool was_called;

static void CL_CALLBACK launch_natively(void *data)
{
    (void)data;
    launch_again();
    was_called = true;
}

/* Launches the last kernel again, from a native kernel. */
static cl_int call_back(const struct step *step)
{
    cl_int status = clEnqueueNativeKernel(script_queue, launch_natively, NULL, 0, 0, NULL, NULL,
                                          EVENTS_OF(step));

    clFlush(script_queue);
    while (status == CL_SUCCESS && !was_called)
        os_sleep_ms(1);
    return status;
}

static void launch_often(int index)
{
    (void)index;
    for (int i = 0; i < 10; i++)
        launch_again();
}

/* Launches it ten times on each of so many threads. */
static cl_int run_threads(const struct step *step)
{
    os_run_threads((int)step->numbers[0], launch_often);
    return CL_SUCCESS;
}

static void *address_of(const char *name)
{
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

/* Records it so many times in a command buffer, and enqueues that twice. */
static cl_int run_command_buffer(const struct step *step)
{
    void *(*create)(cl_uint, const void *, const void *, cl_int *) =
        address_of("clCreateCommandBufferKHR");
    cl_int (*record)(void *, void *, const void *, cl_kernel, cl_uint, const size_t *,
                     const size_t *, const size_t *, cl_uint, const void *, void *, void *) =
        address_of("clCommandNDRangeKernelKHR");
    cl_int (*finalize)(void *) = address_of("clFinalizeCommandBufferKHR");
    cl_int (*enqueue)(cl_uint, void *, void *, cl_uint, const cl_event *, cl_event *) =
        address_of("clEnqueueCommandBufferKHR");
    const size_t one = 1;
    cl_int status;
    void *buffer = create(1, &script_queue, NULL, &status);

    for (size_t i = 0; i < step->numbers[0]; i++)
        record(buffer, NULL, NULL, last_kernel, 1, NULL, &one, NULL, 0, NULL, NULL, NULL);
    finalize(buffer);
    for (int i = 0; i < 2 && status == CL_SUCCESS; i++) {
        status = enqueue(0, NULL, buffer, 0, NULL, NULL);
        clFinish(script_queue);
    }
    return status;
}

/* A child launches it once, and ends without waiting. */
static cl_int fork_and_launch(const struct step *step)
{
    int status = 1;

    (void)step;
    if (fork() == 0)
        _exit(launch_again() != CL_SUCCESS);
    wait(&status);
    return status;
}

static cl_int flush(const struct step *step)
{
    (void)step;
    return clFlush(script_queue);
}

static cl_int finish(const struct step *step)
{
    (void)step;
    return clFinish(script_queue);
}

static cl_int die(const struct step *step)
{
    (void)step;
    os_kill_self();
    return CL_SUCCESS;
}

static const struct verb verbs[] = {
    {"rebuild", rebuild},
    {"queue", turn_to_queue},
    {"gate", make_gate},
    {"open", open_gate},
    {"wait", wait_for},
    {"event", print_event},
    {"callback", call_back},
    {"clone", launch_clone},
    {"threads", run_threads},
    {"commands", run_command_buffer},
    {"fork", fork_and_launch},
    {"flush", flush},
    {"finish", finish},
    {"die", die},
    {0},
};

static struct step read_step(const char *text)
{
    struct step step = {.text = text};
    size_t names = 0;
    size_t numbers = 0;

    for (; *text; text += strcspn(text + 1, " ") + 1) {
        if (text[1] == '<') {
            step.wait_count = 1;
            step.wait_list = (cl_event *)&objects[(int)text[2]].handle;
        } else if (text[1] == '>') {
            step.event = (cl_event *)&objects[(int)text[2]].handle;
        } else if (isdigit(text[1])) {
            step.numbers[numbers++] = strtoul(text, NULL, 10);
        } else {
            step.objects[names++] = &objects[(int)text[1]];
        }
    }
    return step;
}

static bool has_verb(const char *text, const char *name)
{
    return strcspn(text, " ") == strlen(name) && strncmp(text, name, strlen(name)) == 0;
}

static cl_int take(const char *text)
{
    const struct verb *const lists[] = {verbs, script_memory_verbs};
    struct step step = read_step(text + strcspn(text, " "));

    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (has_verb(text, kernels[i].name))
            return launch(&kernels[i], &step);
    }
    for (size_t i = 0; i < 2; i++) {
        for (const struct verb *verb = lists[i]; verb->name; verb++) {
            if (has_verb(text, verb->name))
                return verb->take(&step);
        }
    }
    return CL_INVALID_VALUE;
}

int main(int argc, char **argv)
{
    cl_device_id devices[16];
    cl_uint device_count = 0;

    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, devices, &device_count) != CL_SUCCESS)
        return 2;
    device = devices[device_count - 1];
    script_context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    take("queue q");
    for (int i = 1; i < argc; i++) {
        char *text = argv[i];
        unsigned long count = 1;

        if (isdigit(*text)) {
            count = strtoul(text, &text, 10);
            text++;
        }
        for (; count; count--) {
            cl_int status = take(text);

            if (status != CL_SUCCESS)
                printf("%s: %d\n", text, (int)status);
        }
    }
    return 0;
}
