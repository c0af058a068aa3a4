#include "known.h"

#include "heap.h"
#include "map.h"
#include "os_lock.h"

#include <string.h>

struct known known_any_svm;
static struct os_lock lock;
static struct map by_handle;
static struct known *firsts[KNOWN_KINDS];

void known_lock(void)
{
    os_lock_take(&lock);
}

void known_unlock(void)
{
    os_lock_drop(&lock);
}

struct known *known_find(const void *handle)
{
    return map_get(&by_handle, handle);
}

struct known *known_first(enum known_kind kind)
{
    return firsts[kind];
}

const struct known *known_svm_at(uintptr_t address)
{
    const struct known *object = firsts[KNOWN_SVM];

    while (object && address - (uintptr_t)object->handle >= object->size)
        object = object->next;
    return object;
}

bool known_has_svm_pointer(const void *data, size_t size)
{
    uintptr_t lowest = UINTPTR_MAX, end = 0, word;

    for (const struct known *object = firsts[KNOWN_SVM]; object; object = object->next) {
        uintptr_t start = (uintptr_t)object->handle;

        lowest = start < lowest ? start : lowest;
        end = start + object->size > end ? start + object->size : end;
    }
    for (size_t at = 0; end && at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        if (word >= lowest && word < end && known_svm_at(word))
            return true;
    }
    return false;
}

static void drop(struct known *object)
{
    while (object && --object->references == 0) {
        struct known *parent = object->parent;

        if (known_find(object->handle) == object)
            map_remove(&by_handle, object->handle);
        *(object->previous ? &object->previous->next : &firsts[object->kind]) = object->next;
        if (object->next)
            object->next->previous = object->previous;
        if (object->detail)
            object->free_detail(object->detail);
        free(object);
        object = parent;
    }
}

/* An object that cannot be recorded stays unknown, and a launch that uses it is not captured. */
void known_add(struct known object, const void *parent)
{
    struct known *kept = object.handle ? heap_get(sizeof *kept) : NULL;

    if (!kept) {
        if (object.detail)
            object.free_detail(object.detail);
        return;
    }
    known_lock();
    *kept = object;
    kept->references = 1;
    kept->parent = parent ? known_find(parent) : NULL;
    if (kept->parent)
        kept->parent->references++;
    kept->next = firsts[kept->kind];
    if (kept->next)
        kept->next->previous = kept;
    firsts[kept->kind] = kept;
    map_remove(&by_handle, kept->handle);
    if ((parent && !kept->parent) || !map_put(&by_handle, kept->handle, kept))
        drop(kept);
    known_unlock();
}

void known_retain(const void *handle)
{
    known_lock();

    struct known *object = known_find(handle);
    if (object)
        object->references++;
    known_unlock();
}

void known_release(const void *handle)
{
    known_lock();
    drop(known_find(handle));
    known_unlock();
}

void known_note_use(struct known *object, cl_command_queue queue)
{
    for (struct known *link = object; link; link = link->parent) {
        ++*(link == object ? &link->uses : &link->child_uses);
        link->has_many_queues |= link->queue && link->queue != queue;
        link->queue = queue;
    }
}

uint64_t known_uses(const struct known *object)
{
    uint64_t count = object->child_uses;

    for (; object; object = object->parent)
        count += object->uses;
    return count;
}

void known_touch(cl_command_queue queue, const void *handle)
{
    known_lock();
    known_note_use(known_find(handle), queue);
    known_unlock();
}

void known_touch_svm(cl_command_queue queue)
{
    known_lock();
    known_note_use(&known_any_svm, queue);
    known_unlock();
}
