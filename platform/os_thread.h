/* Threads and time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One pointer per thread. */
bool os_thread_data_start(void);
void *os_thread_data(void);
void os_thread_data_set(void *data);

/* Whether this process is sure to have no thread with that id. */
bool os_thread_is_gone(uint32_t id);

/* Marks one thread at a time. The mark follows that thread into a child that it forks. */
void os_thread_mark(bool is_marked);
bool os_thread_is_marked(void);

uint32_t os_thread_id(void);

/* A clock that never goes back, and that all processes share. */
uint64_t os_clock_ns(void);
void os_sleep_ms(unsigned milliseconds);
void os_sleep_us(unsigned microseconds); /* less than a millisecond */
void os_yield(void);

/* Keeps the thread from being cancelled until the result is passed to os_cancel_allow. */
int os_cancel_defer(void);
void os_cancel_allow(int previous);

/* Between these two, the thread is not cancelled, and runs a signal handler only for a fault of its
 * own. Whatever it does there must not wait for long. */
struct os_calm {
    uint64_t signals[16];
    int cancel;
};

void os_calm_begin(struct os_calm *before);
void os_calm_end(const struct os_calm *before);
