/* The program's objects that a capture must know about, by their handles. */
#pragma once

#include "api.h"

enum known_kind {
    KNOWN_BUFFER,
    KNOWN_IMAGE,
    KNOWN_SVM,
    KNOWN_SAMPLER,
    KNOWN_QUEUE,
    KNOWN_PROGRAM,
    KNOWN_KERNEL,
    KNOWN_KINDS,
};

struct known {
    const void *handle;
    enum known_kind kind;
    unsigned references;           /* the program's, and one for each child */
    struct known *parent;          /* what a sub-buffer or an image lies in; a kernel's program */
    struct known *previous, *next; /* of its kind */

    /* A sub-buffer's place in its parent, or the size of an SVM allocation. */
    size_t offset, size;

    /* How often commands have been given it, and its children; and on which queue. */
    uint64_t uses, child_uses;
    cl_command_queue queue;
    bool has_many_queues;

    void *detail; /* a program's or a kernel's */
    void (*free_detail)(void *);
};

/* These take the lock themselves. A NULL handle is passed over. known_add takes over the detail. */
void known_add(struct known object, const void *parent);
void known_retain(const void *handle);
void known_release(const void *handle);

/* Notes that a command may write to it. Any SVM pointer stands for them all. */
void known_touch(cl_command_queue queue, const void *handle);
void known_touch_svm(cl_command_queue queue);

/* The rest need the lock, which is never held across a call that may wait or call back. */
void known_lock(void);
void known_unlock(void);
struct known *known_find(const void *handle);
struct known *known_first(enum known_kind kind);
const struct known *known_svm_at(uintptr_t address);
bool known_has_svm_pointer(const void *data, size_t size);
void known_note_use(struct known *object, cl_command_queue queue);

/* Counts the uses of it and of all that shares its memory. */
uint64_t known_uses(const struct known *object);

/* Stands for all SVM in the counting of uses. */
extern struct known known_any_svm;
