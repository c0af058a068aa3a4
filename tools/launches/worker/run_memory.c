#include "run_memory.h"

#include "heap.h"
#include "worker.h"

enum {
    SMALLEST_LARGE = 512 * 1024,
    MOST_SPARES = 16,
};

/* What may be kept beside the memory of the launch under way. */
static const uint64_t most_idle_bytes = (uint64_t)256 << 20;

static struct spare {
    cl_mem object;
    cl_context context;
    size_t size;
    uint32_t flags;
    struct store_name contents; /* when they were last seen; a stray write may have changed them */
    uint64_t last_load;
} spares[MOST_SPARES];

static uint64_t loads;

static bool is_large_buffer(const struct memory *memory)
{
    return memory->kind == MEMORY_BUFFER && memory->size >= SMALLEST_LARGE;
}

/* On a CPU, that needs no copy. */
static const char *map(cl_mem object, size_t size)
{
    cl_device_type type = 0;

    CL(clGetDeviceInfo)(replay_device.id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (!(type & CL_DEVICE_TYPE_CPU))
        return NULL;
    return CL(clEnqueueMapBuffer)(replay_device.queue, object, CL_TRUE, CL_MAP_READ, 0, size, 0,
                                  NULL, NULL, NULL);
}

static const char *read_copy(const struct kernel_run *run, size_t index, const char **data)
{
    static char *copy;
    static size_t room;
    const size_t size = run->launch->memory[index].size;

    if (size > room) {
        free(copy);
        room = 0;
        copy = heap_get(size);
        if (!copy)
            return "memory ran short";
        room = size;
    }
    *data = copy;
    return kernel_run_read(run, index, copy);
}

const char *run_memory_open(const struct kernel_run *run, size_t index,
                            struct run_memory_view *view)
{
    const struct memory *memory = &run->launch->memory[index];
    cl_mem object = run->memory[index].object;

    *view = (struct run_memory_view){0};
    if (is_large_buffer(memory))
        view->data = map(object, memory->size);
    if (view->data) {
        view->mapped = object;
    } else {
        const char *fault = read_copy(run, index, &view->data);

        if (fault)
            return fault;
    }
    view->name = store_name_of(STORE_DATA, view->data, memory->size);
    for (size_t i = 0; object && i < MOST_SPARES; i++) {
        if (spares[i].object == object)
            spares[i].contents = view->name;
    }
    return NULL;
}

void run_memory_close(const struct run_memory_view *view)
{
    if (!view->mapped)
        return;
    CL(clEnqueueUnmapMemObject)
    (replay_device.queue, view->mapped, (void *)view->data, 0, NULL, NULL);
    CL(clFinish)(replay_device.queue);
}

static bool may_hold(const struct spare *spare, const struct memory *memory)
{
    return strcmp(spare->contents.text, memory->before) == 0;
}

/* Lends the run a spare of the right size; with `needs_contents`, only one that seems to have them.
 */
static void lend(struct kernel_run *run, size_t index, bool needs_contents)
{
    const struct memory *memory = &run->launch->memory[index];

    for (struct spare *spare = spares; spare != spares + MOST_SPARES; spare++) {
        if (run->memory[index].object || !is_large_buffer(memory))
            return;
        if (spare->context != replay_device.context || spare->size != memory->size ||
            spare->flags != memory->flags || spare->last_load == loads)
            continue;
        if (needs_contents && !may_hold(spare, memory))
            continue;
        spare->last_load = loads;
        CL(clRetainMemObject)(spare->object);
        run->memory[index].object = spare->object;
    }
}

static struct spare *longest_idle(void)
{
    struct spare *found = spares;

    for (struct spare *spare = spares; spare != spares + MOST_SPARES; spare++) {
        if (spare->last_load < found->last_load)
            found = spare;
    }
    return found;
}

static void discard(struct spare *spare)
{
    CL(clReleaseMemObject)(spare->object);
    *spare = (struct spare){0};
}

static void discard_beyond_limit(void)
{
    uint64_t idle_bytes = 0;

    for (struct spare *spare = spares; spare != spares + MOST_SPARES; spare++) {
        if (spare->last_load == loads)
            continue;
        if (idle_bytes + spare->size > most_idle_bytes)
            discard(spare);
        idle_bytes += spare->size;
    }
}

static void adopt(cl_mem object, const struct memory *memory)
{
    struct spare *spare = longest_idle();

    discard(spare);
    CL(clRetainMemObject)(object);
    *spare =
        (struct spare){object, replay_device.context, memory->size, memory->flags, {""}, loads};
}

static bool holds_contents(const struct kernel_run *run, size_t index)
{
    const struct memory *memory = &run->launch->memory[index];
    struct run_memory_view view;

    for (const struct spare *spare = spares; spare != spares + MOST_SPARES; spare++) {
        if (spare->object != run->memory[index].object || !may_hold(spare, memory))
            continue;
        if (run_memory_open(run, index, &view))
            return false;
        run_memory_close(&view);
        return may_hold(spare, memory);
    }
    return false;
}

static const char *load(struct kernel_run *run, size_t index)
{
    const struct memory *memory = &run->launch->memory[index];
    const bool is_new = !run->memory[index].object;

    if (!is_new && holds_contents(run, index))
        return NULL;

    struct contents contents = worker_map(memory, memory->before);
    const char *fault = kernel_run_load(run, index, contents.data);
    archive_unmap(&contents);
    if (!fault && is_new && is_large_buffer(memory))
        adopt(run->memory[index].object, memory);
    return fault;
}

const char *run_memory_load(struct kernel_run *run)
{
    const size_t count = run->launch->memory_count;
    const char *fault = NULL;

    loads++;
    for (size_t i = 0; i < count; i++)
        lend(run, i, true);
    for (size_t i = 0; i < count; i++)
        lend(run, i, false);
    discard_beyond_limit();
    for (size_t i = 0; i < count && !fault; i++)
        fault = load(run, i);
    return fault;
}
