/* The program's objects that a capture must know about, by their handles. An object that cannot be
 * recorded stays unknown, and a launch that uses it is not captured. */
#pragma once

#include "api.h"
#include "unset.h"

enum known_kind {
    KNOWN_BUFFER,
    KNOWN_IMAGE,
    KNOWN_SVM,
    KNOWN_SAMPLER,
    KNOWN_QUEUE,
    KNOWN_PROGRAM,
    KNOWN_KERNEL,
};

struct known_image {
    cl_image_format format;
    cl_mem_object_type type;
    size_t pixel_size, region[3];
};

/* What uses.c keeps of a buffer, an image or an SVM allocation. Only `own` and `of_children` are
 * kept for one that lies in another. */
struct known_uses {
    uint64_t own, of_children; /* how often commands have been given it */
    uint64_t queue_changes;
    cl_command_queue last_queue;
    cl_command_queue *queues; /* those that may still be writing to it */
    size_t queue_count;
    struct unset unset;
    unsigned era;    /* `unset` holds only while this is the current one */
    bool is_watched; /* nothing writes to it but through calls that we see */
};

struct known {
    const void *handle;
    enum known_kind kind;
    unsigned held;        /* the program's references */
    unsigned references;  /* those, and our own */
    struct known *parent; /* what a sub-buffer or an image lies in */

    size_t offset, size; /* a sub-buffer's place in its parent; the bytes of any memory */
    struct known_image image;
    struct known_uses uses;
    cl_device_id device; /* a queue's */

    void *detail; /* a program's or a kernel's */
    void (*free_detail)(void *);
};

/* These take the lock themselves. A NULL handle is passed over. known_add takes over what the
 * object holds. */
void known_add(struct known object, const void *parent);
void known_retain(const void *handle);
void known_release(const void *handle);
void known_free_svm(const void *start);

/* How many of the data's words point into an SVM allocation. */
size_t known_count_svm_pointers(const void *data, size_t size);

/* The rest need the lock, which is never held across a call that may wait or call back. */
void known_lock(void);
void known_unlock(void);

/* Each gives NULL for anything else. Memory is a buffer or an image. */
struct known *known_find(const void *handle, enum known_kind kind);
struct known *known_memory(const void *handle);
struct known *known_svm_at(const void *address);

/* What it lies in, or else itself. */
struct known *known_root(struct known *object);

/* Gives up a reference that the caller has added. */
void known_drop(struct known *object);
