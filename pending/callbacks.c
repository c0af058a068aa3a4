#include "callbacks.h"

#include "lasting.h"
#include "os_memory.h"
#include "os_thread.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

/* The arguments of clEnqueueNativeKernel. */
enum {
    NATIVE_FUNCTION = 1,
    NATIVE_BLOCK,
    NATIVE_SIZE,
    NATIVE_COUNT,
    NATIVE_PLACES = 6,
};

struct callback {
    api_fn function;
    void *data;
    atomic_uint *pin;
    bool is_lasting; /* it may be called any number of times */
};

/* It goes before a native kernel's arguments, and is long enough to keep their alignment. */
union native_head {
    struct {
        api_native_kernel_fn function;
        bool has_arguments;
    };
    char padding[128];
};

static void enter(struct running_callback *running)
{
    *running = (struct running_callback){.thread = os_thread_id(), .since_ns = os_clock_ns()};
    if (!state_lock())
        return;
    running->next = pending_state.running;
    pending_state.running = running;
    state_unlock();
}

/* It is not in the list if the callback has forked. */
static void leave(struct running_callback *running)
{
    if (!state_lock()) {
        pending_state.running = NULL;
        return;
    }
    if (pending_state.running == running)
        pending_state.running = running->next;
    for (struct running_callback *other = pending_state.running; other; other = other->next) {
        if (other->next == running)
            other->next = running->next;
    }
    state_unlock();
}

static void retire(struct callback *callback)
{
    if (callback->pin)
        --*callback->pin;
    if (!callback->is_lasting)
        free(callback);
}

static void CL_CALLBACK on_context(const char *text, const void *detail, size_t size, void *data)
{
    struct callback *callback = data;
    struct running_callback running;

    enter(&running);
    ((api_context_notify_fn)callback->function)(text, detail, size, callback->data);
    leave(&running);
}

/* For a build, and for the end of a program, a memory object or a context. */
static void CL_CALLBACK on_object(void *object, void *data)
{
    struct callback *callback = data;
    struct running_callback running;

    enter(&running);
    ((api_mem_notify_fn)callback->function)(object, callback->data);
    leave(&running);
    retire(callback);
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;
    struct running_callback running;

    enter(&running);
    ((api_event_notify_fn)callback->function)(event, status, callback->data);
    leave(&running);
    retire(callback);
}

static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void **list, void *data)
{
    struct callback *callback = data;
    struct running_callback running;

    enter(&running);
    ((api_svm_free_fn)callback->function)(queue, count, list, callback->data);
    leave(&running);
    retire(callback);
}

static void CL_CALLBACK on_native_kernel(void *block)
{
    union native_head *head = block;
    struct running_callback running;
    void *arguments = NULL;

    if (head->has_arguments)
        arguments = head + 1;
    enter(&running);
    head->function(arguments);
    leave(&running);
}

static void change(struct pending_call *call, int index, uintptr_t word)
{
    call->changes[call->change_count].index = index;
    call->changes[call->change_count++].word = word;
}

/* A native kernel has no data of its own, but the driver copies its arguments, and so our head. A
 * call that is not valid is left as it is, for the driver to refuse. */
static void wrap_native_kernel(struct pending_call *call)
{
    const char *block = pending_pointer(call, NATIVE_BLOCK);
    const char *const *places = pending_pointer(call, NATIVE_PLACES);
    size_t size = (size_t)call->args[NATIVE_SIZE], count = (cl_uint)call->args[NATIVE_COUNT];
    size_t list_size = count * sizeof *places;

    if (!block != !size || !places != !count || (count && !block))
        return;
    if (block && os_readable(block, size) != size)
        return;
    if (places && os_readable(places, list_size) != list_size)
        return;
    call->scratch = state_allocate(list_size + sizeof(union native_head) + size);
    if (!call->scratch)
        return;

    char **moved = call->scratch;
    union native_head *head = (union native_head *)(moved + count);
    head->function = (api_native_kernel_fn)(uintptr_t)call->args[NATIVE_FUNCTION];
    head->has_arguments = block != NULL;
    if (block)
        memcpy(head + 1, block, size);
    for (size_t i = 0; i < count; i++)
        moved[i] = (char *)((uintptr_t)(head + 1) + ((uintptr_t)places[i] - (uintptr_t)block));
    change(call, NATIVE_FUNCTION, (uintptr_t)on_native_kernel);
    change(call, NATIVE_BLOCK, (uintptr_t)head);
    change(call, NATIVE_SIZE, sizeof *head + size);
    if (count)
        change(call, NATIVE_PLACES, (uintptr_t)moved);
}

static api_fn wrapper_for(enum pending_callback_kind kind)
{
    switch (kind) {
    case PENDING_CALLBACK_CONTEXT:
        return (api_fn)on_context;
    case PENDING_CALLBACK_EVENT:
        return (api_fn)on_event;
    case PENDING_CALLBACK_SVM_FREE:
        return (api_fn)on_svm_free;
    default:
        return (api_fn)on_object;
    }
}

/* Drivers differ in whether a build that fails calls back, so its record is never freed. */
void pending_wrap_callback(struct pending_call *call)
{
    enum pending_callback_kind kind = call->shape->callback_kind;
    int index = call->shape->callback;

    if (!kind || !call->args[index])
        return;
    if (kind == PENDING_CALLBACK_NATIVE_KERNEL) {
        wrap_native_kernel(call);
        return;
    }

    bool is_lasting = kind == PENDING_CALLBACK_CONTEXT || kind == PENDING_CALLBACK_BUILD;
    struct callback *callback;
    if (is_lasting)
        callback = lasting_get(sizeof *callback);
    else
        callback = state_allocate(sizeof *callback);
    if (!callback) {
        pending_state.is_incomplete = true;
        return;
    }
    callback->function = (api_fn)(uintptr_t)call->args[index];
    callback->data = pending_pointer(call, index + 1);
    callback->pin = call->pin;
    callback->is_lasting = is_lasting;
    call->callback = callback;
    change(call, index, (uintptr_t)wrapper_for(kind));
    change(call, index + 1, (uintptr_t)callback);
}

void pending_end_wrapping(struct pending_call *call, bool has_succeeded)
{
    free(call->scratch);
    if (call->callback && !has_succeeded)
        retire(call->callback);
}
