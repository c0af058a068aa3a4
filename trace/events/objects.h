/* Gives handles their names, and counts the program's references to them. */
#pragma once

#include "icd_platform.h"
#include "tables/names.h"

#include <string.h>

enum {
    OBJECTS_LABEL_SIZE = 96,
    OBJECTS_CACHED = 64,
    OBJECTS_ARGS_KNOWN = 256,
};

enum object_flag {
    OBJECT_RELEASED = 1,      /* the program has given up its last reference */
    OBJECT_BORROWED = 2,      /* a query or a callback has been given it, and needs no reference */
    OBJECT_TIMED_UNASKED = 4, /* a queue that keeps times only because we asked */
    OBJECT_UNAWAITED = 8,     /* a queue whose last command CLSHIM_SYNC did not wait for */
};

/* The call that did something to an object. */
struct object_deed {
    uint64_t at_ns;
    uint32_t tid;      /* 0 if there was none */
    uint16_t function; /* in trace_functions */
};

/* These are reused but never freed, so any thread may read the atomic members at any time. */
struct trace_object {
    _Atomic uint64_t id; /* changes when the record comes to mean another object */
    atomic_uint flags;   /* enum object_flag */

    /* What others know of the object. Each is 0 again for a new one. */
    _Atomic uint64_t args_set[OBJECTS_ARGS_KNOWN / 64];
    _Atomic(atomic_uchar *) arg_types; /* for each argument that is set; kept, once there is one */
    _Atomic(void *) timing;            /* a queue's timed_queue, or an event's command */
    atomic_uint hinted;                /* one more than the last function that got a hint of it */

    /* The rest is for objects.c to change, and for a visit to read. */
    const void *handle;
    const struct icd_platform *platform;
    const char *kernel;
    struct trace_object *previous, *next, *same_bucket;
    struct object_list *list;
    struct object_deed made, released;
    uint64_t serial, bytes;
    long references;
    unsigned shown_in; /* the generation of the process that should report it if it leaks, or 0 */
    uint8_t type, length, short_length;
    char label[OBJECTS_LABEL_SIZE];
};

static inline bool objects_has(const struct trace_object *object, unsigned flags)
{
    return atomic_load_explicit(&object->flags, memory_order_relaxed) & flags;
}

/* A thread's copy of what it needs to name a handle, so that naming takes no lock. */
struct object_name {
    const void *handle;
    struct trace_object *object;
    const struct icd_platform *platform;
    const char *kernel; /* the whole name, from words_keep; or NULL */
    uint64_t id, serial;
    uint8_t type;
    uint8_t length;       /* of "kernel#1<saxpy>" */
    uint8_t short_length; /* of "kernel#1" */
    char label[OBJECTS_LABEL_SIZE];
};

/* The kernel's own name within a label, which is `*length` bytes long; NULL if it has none. */
static inline const char *objects_kernel_name(const struct object_name *name, size_t *length)
{
    if (!name || name->length == name->short_length)
        return NULL;
    *length = name->length - name->short_length - strlen("<>");
    return name->label + name->short_length + strlen("<");
}

struct object_cache {
    struct object_name names[OBJECTS_CACHED];
};

static inline uint32_t objects_hash(const void *handle)
{
    return (uint32_t)((uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15U >> 32);
}

/* False if memory is short. */
bool objects_start(void);

const struct object_name *objects_look_up(struct object_name *slot, const void *handle);

/* NULL for an unknown handle. The result lasts until the thread's next look-up. */
static inline const struct object_name *objects_find(struct object_cache *cache, const void *handle)
{
    struct object_name *slot = &cache->names[objects_hash(handle) >> 26];

    if (slot->handle == handle && slot->object &&
        atomic_load_explicit(&slot->object->id, memory_order_relaxed) == slot->id)
        return slot;
    return objects_look_up(slot, handle);
}

struct object_birth {
    enum trace_type type;
    const struct icd_platform *platform;
    const char *kernel; /* from words_keep, or NULL */
    uint64_t bytes;
    struct object_deed made;
    bool is_shown; /* the filter wants it reported if it is never released */
};

/* Names a new object, which the program holds one reference to. */
void objects_create(const void *handle, const struct object_birth *birth);

/* Names an object that the program was handed but does not own, unless it has a name. */
void objects_meet(const void *handle, enum trace_type type, const struct icd_platform *platform);

/* `id` was read before the call: by now, another thread may have a new object at that address. */
void objects_count(struct trace_object *object, uint64_t id, int change, struct object_deed deed);
bool objects_has_one_reference(struct trace_object *object);

/* Who made and released it. False if that is not known, or it is not released. */
bool objects_history(const struct object_name *name, struct object_deed *made,
                     struct object_deed *released_by);

/* Notes that objects may come to be unseen, at the address of one that was released. */
void objects_doubt(void);
bool objects_are_in_doubt(void);

/* For exit: visits each object that the program still holds, with the lock held. */
void objects_visit_held(void (*visit)(void *context, struct trace_object *object), void *context);

/* For such a visit: whether this process made the object, with a call that the filter shows. */
bool objects_is_leak(const struct trace_object *object);

/* What a child inherits is its parent's to release. */
void objects_after_fork_in_child(void);
