#include "known.h"

#include "heap.h"
#include "map.h"
#include "os_lock.h"
#include "svm_index.h"

#include <string.h>

static struct os_lock lock;
static struct map by_handle;
static struct svm_index svm;

void known_lock(void)
{
    os_lock_take(&lock);
}

void known_unlock(void)
{
    os_lock_drop(&lock);
}

struct known *known_find(const void *handle, enum known_kind kind)
{
    struct known *object = map_get(&by_handle, handle);

    if (!object || object->kind != kind)
        return NULL;
    return object;
}

struct known *known_memory(const void *handle)
{
    struct known *object = map_get(&by_handle, handle);

    if (!object || (object->kind != KNOWN_BUFFER && object->kind != KNOWN_IMAGE))
        return NULL;
    return object;
}

struct known *known_svm_at(const void *address)
{
    return svm_index_find(&svm, (uintptr_t)address);
}

struct known *known_root(struct known *object)
{
    while (object->parent)
        object = object->parent;
    return object;
}

size_t known_count_svm_pointers(const void *data, size_t size)
{
    size_t count = 0;
    uintptr_t word;

    known_lock();
    for (size_t at = 0; svm.count && at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        if (word >= svm.lowest && word < svm.end && svm_index_find(&svm, word))
            count++;
    }
    known_unlock();
    return count;
}

static void free_parts(struct known *object)
{
    if (object->detail)
        object->free_detail(object->detail);
    unset_clear(&object->uses.unset);
    free(object->uses.queues);
}

void known_drop(struct known *object)
{
    while (object && --object->references == 0) {
        struct known *parent = object->parent;

        if (map_get(&by_handle, object->handle) == object)
            map_remove(&by_handle, object->handle);
        free_parts(object);
        free(object);
        object = parent;
    }
}

static bool enter(struct known *object, const void *parent)
{
    if (object->kind == KNOWN_SVM)
        return svm_index_add(&svm, (uintptr_t)object->handle, object->size, object);
    map_remove(&by_handle, object->handle);
    if (parent) {
        object->parent = known_memory(parent);
        if (!object->parent)
            return false;
        object->parent->references++;
    }
    return map_put(&by_handle, object->handle, object);
}

void known_add(struct known object, const void *parent)
{
    struct known *kept = NULL;

    if (object.handle)
        kept = heap_get(sizeof *kept);
    known_lock();
    if (kept) {
        *kept = object;
        kept->held = 1;
        kept->references = 1;
        if (!enter(kept, parent))
            known_drop(kept);
    } else {
        free_parts(&object);
    }
    known_unlock();
}

void known_retain(const void *handle)
{
    known_lock();

    struct known *object = map_get(&by_handle, handle);
    if (object) {
        object->held++;
        object->references++;
    }
    known_unlock();
}

/* While only we hold one, the driver may have given its handle to an object that we do not know. */
void known_release(const void *handle)
{
    known_lock();

    struct known *object = map_get(&by_handle, handle);
    if (object && object->held) {
        object->held--;
        known_drop(object);
    }
    known_unlock();
}

void known_free_svm(const void *start)
{
    known_lock();

    struct known *object = known_svm_at(start);
    if (object && object->handle == start) {
        svm_index_remove(&svm, (uintptr_t)start);
        known_drop(object);
    }
    known_unlock();
}
