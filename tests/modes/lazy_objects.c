/* The lazy driver's lock, and the lives of its objects. */
#include "lazy.h"

#include <pthread.h>
#include <stdatomic.h>

struct api_table lazy_table;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_int live;

void lazy_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void lazy_unlock(void)
{
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

void lazy_await_change(void)
{
    pthread_cond_wait(&changed, &mutex);
}

static void start_in_child(void)
{
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    lazy_unlock();
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lazy_lock, lazy_unlock, start_in_child);
}

void *lazy_new(void *context, cl_int *error)
{
    struct lazy_object *object = calloc(1, sizeof *object);

    if (!object)
        abort();
    object->dispatch = &lazy_table;
    object->references = object->programs_references = 1;
    object->context = context;
    lazy_hold(object, context);
    live++;
    if (error)
        *error = CL_SUCCESS;
    return object;
}

void lazy_hold(struct lazy_object *holder, void *held)
{
    if (!held)
        return;
    lazy_lock();
    if (holder->held_count == LAZY_MOST_HELD)
        abort();
    holder->held[holder->held_count++] = held;
    ((struct lazy_object *)held)->references++;
    lazy_unlock();
}

cl_int CL_API_CALL lazy_retain(void *handle)
{
    struct lazy_object *object = handle;

    lazy_lock();
    object->references++;
    object->programs_references++;
    lazy_unlock();
    return CL_SUCCESS;
}

void lazy_drop(struct lazy_object *object) /* NOLINT(misc-no-recursion) */
{
    lazy_lock();
    bool is_last = --object->references == 0;
    lazy_unlock();
    if (!is_last)
        return;
    for (struct lazy_callback *callback; (callback = object->destructors); free(callback)) {
        object->destructors = callback->next;
        ((api_mem_notify_fn)callback->function)((cl_mem)object, callback->data);
    }
    for (size_t i = 0; i < object->held_count; i++)
        lazy_drop(object->held[i]);
    if (object->owns_bytes)
        free(object->bytes);
    free(object);
    live--;
}

cl_int CL_API_CALL lazy_release(void *handle)
{
    struct lazy_object *object = handle;

    lazy_lock();
    if (object->programs_references-- == 0)
        abort();
    lazy_unlock();
    lazy_drop(object);
    return CL_SUCCESS;
}

void lazy_add_callback(struct lazy_callback **list, api_fn function, void *data)
{
    struct lazy_callback *callback = malloc(sizeof *callback);

    if (!callback)
        abort();
    lazy_lock();
    *callback = (struct lazy_callback){function, data, *list};
    *list = callback;
    lazy_unlock();
}

int lazy_live_objects(void)
{
    return live;
}

cl_int lazy_answer(const void *answer, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}
