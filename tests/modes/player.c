/* Plays a script of OpenCL calls on the first platform, and prints how each went.
 *
 * A line is a word and numbers. Queues, events, flags and routines have numbers of their own, and
 * -1 is none. A command is `WORD QUEUE EVENT ARGUMENT WAITS...`. `routine N` starts the lines that
 * a callback or a thread plays, and flag N is raised when they are done; routine 0 is the program.
 * Each queue has a buffer, whose sum is printed at the end. */
#include "api.h"
#include "compiler.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST = 8192,
    MOST_NUMBERS = 12,
    FIRST_WAIT = 3,
};

struct step {
    char word[16];
    int numbers[MOST_NUMBERS], count, routine;
    cl_int result, read;
    void *object; /* to be released at the end */
};

/* What a command's line stands for. */
struct command {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event *event, list[MOST_NUMBERS];
    const cl_event *waits;
    cl_uint count;
    int argument;
};

#define WAITS(command) (command)->count, (command)->waits, (command)->event
#define EXTENSION(result, name, ...)                                                               \
    ((result(CL_API_CALL *)(__VA_ARGS__))clGetExtensionFunctionAddressForPlatform(platform, name))

static const char *source =
    "kernel void add(global int *sum, global const int *shared, int n) { atomic_add(sum, n); }";
static const size_t one = 1;

static struct step steps[MOST];
static int step_count, fault_routine;
static cl_platform_id platform;
static cl_device_id devices[2];
static cl_context context;
static cl_program program;
static cl_mem shared, buffers[MOST];
static cl_command_queue queues[MOST];
static cl_event events[MOST];
static void *semaphores[MOST];
static pthread_t threads[MOST];
static atomic_bool flags[MOST];
static atomic_int polled[4];

static void play(int routine);

static void *as_data(int routine)
{
    return (void *)(intptr_t)routine;
}

static void *on_thread(void *data)
{
    play((int)(intptr_t)data);
    return NULL;
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status;
    on_thread(data);
}

static void CL_CALLBACK on_buffer(cl_mem buffer, void *data)
{
    (void)buffer;
    on_thread(data);
}

static void CL_CALLBACK on_build(cl_program built, void *data)
{
    (void)built;
    on_thread(data);
}

static void CL_CALLBACK on_fault(const char *text, const void *detail, size_t size, void *data)
{
    (void)text, (void)detail, (void)size;
    if (*(int *)data)
        play(*(int *)data);
}

static void CL_CALLBACK on_svm(cl_command_queue queue, cl_uint count, void **pointers, void *data)
{
    (void)queue;
    clSVMFree(context, pointers[count - 1]);
    on_thread(data);
}

struct native_arguments {
    int routine;
    const cl_int *shared; /* a buffer, until the driver has put its address here */
};

static void CL_CALLBACK on_native(void *block)
{
    const struct native_arguments *arguments = block;

    if (arguments->shared[0] != 77)
        abort();
    play(arguments->routine);
}

static cl_mem new_buffer(cl_int first)
{
    cl_int values[4] = {first};

    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static cl_kernel new_kernel(const char *name, cl_mem buffer, cl_int amount)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &shared);
    clSetKernelArg(kernel, 2, sizeof amount, &amount);
    return kernel;
}

static cl_int launch(const struct command *command, const char *name, cl_uint dimensions)
{
    cl_kernel kernel = new_kernel(name, command->buffer, command->argument);
    cl_int status = clEnqueueNDRangeKernel(command->queue, kernel, dimensions, NULL, &one, &one,
                                           WAITS(command));

    clReleaseKernel(kernel);
    return status;
}

/* On a buffer that is released at once, and whose destructor plays a routine if there is one. */
static cl_int launch_on(struct command *command, const char *name, cl_mem buffer)
{
    command->buffer = buffer;
    if (command->argument > 0)
        clSetMemObjectDestructorCallback(buffer, on_buffer, as_data(command->argument));

    cl_int status = launch(command, name, 1);
    clReleaseMemObject(buffer);
    return status;
}

static cl_int replay(struct step *step, const struct command *command)
{
    cl_kernel kernel = new_kernel("add", command->buffer, command->argument);
    cl_uint queue_count = (cl_uint)command->argument % 2;
    const cl_command_queue *named = NULL;

    if (queue_count)
        named = &command->queue;
    step->object = EXTENSION(void *, "clCreateCommandBufferKHR", cl_uint, const void *, void *,
                             void *)(1, &command->queue, NULL, NULL);
    EXTENSION(cl_int, "clCommandNDRangeKernelKHR", void *, void *, void *, void *, cl_uint, void *,
              const void *, const void *, cl_uint, void *, void *, void *)
    (step->object, NULL, NULL, kernel, 1, NULL, &one, &one, 0, NULL, NULL, NULL);
    EXTENSION(cl_int, "clFinalizeCommandBufferKHR", void *)(step->object);
    clReleaseKernel(kernel);
    return EXTENSION(cl_int, "clEnqueueCommandBufferKHR", cl_uint, const void *, void *, cl_uint,
                     const void *, void *)(queue_count, named, step->object, WAITS(command));
}

static cl_int use_semaphore(const struct command *command, const char *name)
{
    void **semaphore = &semaphores[command->argument];

    if (!*semaphore)
        *semaphore = EXTENSION(void *, "clCreateSemaphoreWithPropertiesKHR", void *, void *,
                               void *)(context, NULL, NULL);
    return EXTENSION(cl_int, name, void *, cl_uint, void *, void *, cl_uint, const void *,
                     void *)(command->queue, 1, semaphore, NULL, WAITS(command));
}

static cl_int run_native(const struct command *command)
{
    struct native_arguments arguments = {command->argument, (const cl_int *)shared};
    const void *place = &arguments.shared;

    return clEnqueueNativeKernel(command->queue, on_native, &arguments, sizeof arguments, 1,
                                 &shared, &place, WAITS(command));
}

static bool is(const struct step *step, const char *word)
{
    return strcmp(step->word, word) == 0;
}

static cl_int enqueue(struct step *step, struct command *command)
{
    if (is(step, "launch"))
        return launch(command, "add", 1);
    if (is(step, "refused"))
        return launch(command, "add", 0);
    if (is(step, "fault"))
        return launch(command, "fault", 1);
    if (is(step, "brief"))
        return launch_on(command, "add", new_buffer(0));
    if (is(step, "poller"))
        return launch_on(command, "poll",
                         clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof polled, polled, NULL));
    if (is(step, "read"))
        return clEnqueueReadBuffer(command->queue, shared, (cl_bool)command->argument, 0,
                                   sizeof step->read, &step->read, WAITS(command));
    if (is(step, "marker"))
        return clEnqueueMarkerWithWaitList(command->queue, WAITS(command));
    if (is(step, "barrier"))
        return clEnqueueBarrierWithWaitList(command->queue, WAITS(command));
    if (is(step, "unknown"))
        return EXTENSION(cl_int, "clEnqueueMarkerLAZY", void *, cl_uint, const void *,
                         void *)(command->queue, WAITS(command));
    if (is(step, "native"))
        return run_native(command);
    if (is(step, "svm"))
        return clEnqueueSVMFree(command->queue, 1, (void *[]){clSVMAlloc(context, 0, 64, 0)},
                                on_svm, as_data(command->argument), WAITS(command));
    if (is(step, "replay"))
        return replay(step, command);
    if (is(step, "signal"))
        return use_semaphore(command, "clEnqueueSignalSemaphoresKHR");
    if (is(step, "obey"))
        return use_semaphore(command, "clEnqueueWaitSemaphoresKHR");
    abort();
}

static cl_int play_command(struct step *step)
{
    struct command command = {
        .queue = queues[step->numbers[0]],
        .buffer = buffers[step->numbers[0]],
        .argument = step->numbers[2],
    };

    if (step->numbers[1] >= 0)
        command.event = &events[step->numbers[1]];
    for (int i = FIRST_WAIT; i < step->count; i++) {
        command.list[command.count++] = events[step->numbers[i]];
        command.waits = command.list;
    }
    return enqueue(step, &command);
}

static cl_int about(cl_event event, cl_event_info name)
{
    cl_int answer = 99;

    clGetEventInfo(event, name, sizeof answer, &answer, NULL);
    return answer;
}

static cl_int make_queue(int number, int kind)
{
    cl_int status;

    queues[number] = clCreateCommandQueue(context, devices[kind / 4], (cl_uint)kind % 4, &status);
    buffers[number] = new_buffer(0);
    return status;
}

/* The child plays a routine, and ends as `how` says: 0 by exit, 1 by _exit. */
static cl_int play_in_child(int routine, int how) /* NOLINT(misc-no-recursion) */
{
    int status = -1;
    pid_t child = fork();

    if (child == 0) {
        alarm(10);
        play(routine);
        if (how)
            _exit(0);
        exit(0);
    }
    waitpid(child, &status, 0);
    return status;
}

static cl_int build_again(int routine)
{
    cl_program other = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int status = clBuildProgram(other, 0, NULL, "", on_build, as_data(routine));

    while (!flags[routine])
        usleep(200);
    clReleaseProgram(other);
    return status;
}

/* -1 unless the driver is the lazy one. */
static int count_objects(void)
{
    if (!EXTENSION(int, "clCountObjectsLAZY", void))
        return -1;
    return EXTENSION(int, "clCountObjectsLAZY", void)();
}

static cl_int print_profile(void)
{
    cl_int(CL_API_CALL * get)(size_t, char *, size_t *) = (cl_int(CL_API_CALL *)(
        size_t, char *, size_t *))clGetExtensionFunctionAddress("clGetProfileCLSHIM");
    size_t size = 0;

    if (!get)
        return 1;
    get(0, NULL, &size);

    char *text = malloc(size);
    cl_int status = get(size - 1, text, NULL);
    if (get(size, text, NULL) == CL_SUCCESS)
        printf("profile=%s\n", text);
    free(text);
    return status;
}

/* Returns false if the step is a command. */
static bool play_on_host(struct step *step, int first, int second) /* NOLINT(misc-no-recursion) */
{
    if (is(step, "raise")) {
        flags[first] = true;
    } else if (is(step, "await")) {
        while (!flags[first])
            usleep(200);
    } else if (is(step, "thread")) {
        pthread_create(&threads[first], NULL, on_thread, as_data(first));
    } else if (is(step, "join")) {
        pthread_join(threads[first], NULL);
    } else if (is(step, "fork")) {
        step->result = play_in_child(first, second);
    } else if (is(step, "kill")) {
        (void)raise(first);
    } else if (is(step, "pause")) {
        printf("paused\n");
        (void)fflush(stdout);
        pause();
    } else if (is(step, "unpoll")) {
        polled[1] = 1;
    } else if (is(step, "onfault")) {
        fault_routine = first;
    } else if (is(step, "objects")) {
        step->result = count_objects();
    } else if (is(step, "profile")) {
        step->result = print_profile();
    } else {
        return false;
    }
    return true;
}

static cl_int play_call(struct step *step, int first, int second)
{
    if (is(step, "queue"))
        return make_queue(first, second);
    if (is(step, "gate"))
        return !(events[first] = clCreateUserEvent(context, NULL));
    if (is(step, "set"))
        return clSetUserEventStatus(events[first], second);
    if (is(step, "flush"))
        return clFlush(queues[first]);
    if (is(step, "finish"))
        return clFinish(queues[first]);
    if (is(step, "wait"))
        return clWaitForEvents(1, &events[first]);
    if (is(step, "state"))
        return about(events[first], CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (is(step, "references"))
        return about(events[first], CL_EVENT_REFERENCE_COUNT);
    if (is(step, "callback"))
        return clSetEventCallback(events[first], CL_COMPLETE, on_event, as_data(second));
    if (is(step, "build"))
        return build_again(first);
    if (is(step, "retain"))
        return clRetainEvent(events[first]);
    if (is(step, "release"))
        return clReleaseEvent(events[first]);
    if (is(step, "close"))
        return clReleaseCommandQueue(queues[first]);
    if (!is(step, "poll"))
        return play_command(step);
    while (about(events[first], CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        usleep(200);
    return CL_SUCCESS;
}

static void play(int routine) /* NOLINT(misc-no-recursion) */
{
    for (struct step *step = steps; step < steps + step_count; step++) {
        if (step->routine != routine || is(step, "routine"))
            continue;
        if (!play_on_host(step, step->numbers[0], step->numbers[1]))
            step->result = play_call(step, step->numbers[0], step->numbers[1]);
    }
    flags[routine] = true;
}

static void read_script(FILE *file)
{
    char line[256], *rest;
    int routine = 0;

    while (step_count < MOST && fgets(line, sizeof line, file)) {
        struct step *step = &steps[step_count++];

        strncpy(step->word, strtok_r(line, " \n", &rest), sizeof step->word - 1);
        for (char *word; step->count < MOST_NUMBERS && (word = strtok_r(NULL, " \n", &rest));)
            step->numbers[step->count++] = (int)strtol(word, NULL, 10);
        if (is(step, "routine"))
            routine = step->numbers[0];
        step->routine = routine;
    }
}

static void print_sums(void)
{
    cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, NULL);

    for (int i = 0; i < MOST; i++) {
        cl_int sum = -1;

        if (!buffers[i])
            continue;
        clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL);
        printf("sum%d=%d\n", i, (int)sum);
        clReleaseMemObject(buffers[i]);
    }
    clReleaseCommandQueue(queue);
}

static void clear_away(void)
{
    for (int i = 0; i < MOST; i++) {
        if (steps[i].object)
            EXTENSION(cl_int, "clReleaseCommandBufferKHR", void *)(steps[i].object);
        if (semaphores[i])
            EXTENSION(cl_int, "clReleaseSemaphoreKHR", void *)(semaphores[i]);
    }
    clReleaseMemObject(shared);
    clReleaseProgram(program);
    clReleaseContext(context);
}

int main(int argc, char **argv)
{
    FILE *file = NULL;
    cl_uint count = 0;

    if (argc != 3 || !(file = fopen(argv[1], "r")))
        return 2;
    read_script(file);
    (void)fclose(file);
    alarm((unsigned)strtoul(argv[2], NULL, 10));
    clGetPlatformIDs(1, &platform, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(devices), devices, &count))
        return 2;
    context = clCreateContext(NULL, 1, devices, on_fault, &fault_routine, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        return 2;
    shared = new_buffer(77);
    play(0);
    count_objects();
    for (int i = 0; i < step_count; i++)
        printf("%s=%d\n", steps[i].word, (int)steps[i].result);
    print_sums();
    clear_away();
    printf("alive=%d\n", count_objects());
    return 0;
}
