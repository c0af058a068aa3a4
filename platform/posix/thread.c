/* Threads and time. */
#include "compiler.h"
#include "os_thread.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

/* Not a pthread key. In a namespace of dlmopen, this library has a C library of its own, whose keys
 * would take the places of the host's. */
static _Thread_local void *thread_data;

bool os_thread_data_start(void)
{
    return true;
}

void *os_thread_data(void)
{
    return thread_data;
}

void os_thread_data_set(void *data)
{
    thread_data = data;
}

static _Thread_local bool thread_is_marked;

void os_thread_mark(bool is_marked)
{
    thread_is_marked = is_marked;
}

bool os_thread_is_marked(void)
{
    return thread_is_marked;
}

uint64_t os_clock_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void os_sleep_ms(unsigned milliseconds)
{
    struct timespec pause = {milliseconds / 1000, (long)(milliseconds % 1000) * 1000000};

    while (nanosleep(&pause, &pause) != 0 && errno == EINTR)
        continue;
}

void os_sleep_us(unsigned microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)microseconds * 1000}, NULL);
}

void os_yield(void)
{
    sched_yield();
}

int os_cancel_defer(void)
{
    int previous;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous);
    return previous;
}

void os_cancel_allow(int previous)
{
    pthread_setcancelstate(previous, &previous);
}

_Static_assert(sizeof(sigset_t) <= sizeof((struct os_calm *)0)->signals, "a mask must fit");

void os_calm_begin(struct os_calm *before)
{
    static const int faults[] = {SIGBUS, SIGSEGV, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t signals;

    sigfillset(&signals);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&signals, faults[i]);
    before->cancel = os_cancel_defer();
    pthread_sigmask(SIG_BLOCK, &signals, (sigset_t *)before->signals);
}

void os_calm_end(const struct os_calm *before)
{
    pthread_sigmask(SIG_SETMASK, (const sigset_t *)before->signals, NULL);
    os_cancel_allow(before->cancel);
}
