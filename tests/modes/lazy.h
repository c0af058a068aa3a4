/* A driver that starts no command before the specification obliges it to, and has the awkward
 * habits of real ones: one thread for all commands and callbacks, which a forked child lacks;
 * events that keep their buffers alive; and an event that cannot be asked about during its
 * callback.
 *
 * A kernel's name says what it does. `add(sum, shared, n)` adds n to sum[0] and takes n
 * microseconds by the device's clock; `poll` waits for sum[1] to be set; `fault` fails with -9999.
 * With LAZY_NO_CLOCK set, every command has the times 0, 1, 2 and 3; with LAZY_AT_ONCE, all start
 * together. */
#pragma once

#include "api.h"

#include <stdlib.h>
#include <string.h>

enum {
    LAZY_MOST_HELD = 24
};

enum lazy_action {
    LAZY_NOTHING,
    LAZY_ADD,
    LAZY_POLL,
    LAZY_FAULT,
    LAZY_COPY,
    LAZY_NATIVE,
    LAZY_SVM_FREE,
    LAZY_SIGNAL,
    LAZY_AWAIT,
};

struct lazy_work {
    enum lazy_action action;
    void *to;
    const void *from;
    size_t size; /* or what a kernel adds */
    api_fn function;
    struct lazy_object *memory[2];
    bool is_barrier, follows_all;
};

struct lazy_callback {
    api_fn function;
    void *data;
    struct lazy_callback *next;
};

/* Every kind of object. */
struct lazy_object {
    const struct api_table *dispatch;
    unsigned references, programs_references;
    struct lazy_object *context, *held[LAZY_MOST_HELD];
    size_t held_count;
    struct lazy_callback *destructors;

    char *bytes; /* a buffer's, or a program's source */
    size_t size;
    bool owns_bytes;
    cl_bitfield flags;
    struct lazy_object *device, *program;
    char name[16];
    int signals; /* of a semaphore */

    /* An event's. A kernel and a command buffer have the work too. */
    struct lazy_work work;
    struct lazy_object *queue, *waits[LAZY_MOST_HELD], *next;
    size_t wait_count;
    cl_int status;
    bool is_flushed, is_calling_back;
    cl_ulong start, end;
    struct lazy_callback *callbacks;
};

extern struct api_table lazy_table;

#define LAZY_SERVE(name, function) (lazy_table.slot[API_##name] = (api_fn)(api_##name){function})

/* lazy_objects.c. These take the driver's lock themselves. */
void lazy_lock(void);
void lazy_unlock(void);
void *lazy_new(void *context, cl_int *error);
void lazy_hold(struct lazy_object *holder, void *held);
cl_int CL_API_CALL lazy_retain(void *object);
cl_int CL_API_CALL lazy_release(void *object);
void lazy_drop(struct lazy_object *object);
void lazy_add_callback(struct lazy_callback **list, api_fn function, void *data);
int lazy_live_objects(void);
cl_int lazy_answer(const void *answer, size_t size, size_t room, void *value, size_t *size_ret);

/* With the lock held: waits until it has been dropped by another thread that changed something. */
void lazy_await_change(void);

/* lazy_commands.c */
void lazy_serve_commands(void);
void *lazy_command_extension(const char *name);

#define LAZY_ANSWER(type, answer) lazy_answer(&(type){answer}, sizeof(type), room, value, size_ret)
#define LAZY_TEXT(text) lazy_answer(text, strlen(text) + 1, room, value, size_ret)
