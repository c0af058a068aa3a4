/* Threads and time. */
#include "os_thread.h"
#include "wide.h"

#include <stdatomic.h>

static _Atomic DWORD marked_thread;
static DWORD data_index;

bool os_thread_data_start(void)
{
    data_index = TlsAlloc();
    return data_index != TLS_OUT_OF_INDEXES;
}

void *os_thread_data(void)
{
    return TlsGetValue(data_index);
}

void os_thread_data_set(void *data)
{
    TlsSetValue(data_index, data);
}

bool os_thread_is_gone(uint32_t id)
{
    HANDLE thread = OpenThread(SYNCHRONIZE, FALSE, id);

    if (!thread)
        return GetLastError() == ERROR_INVALID_PARAMETER;

    bool has_ended = WaitForSingleObject(thread, 0) == WAIT_OBJECT_0;
    CloseHandle(thread);
    return has_ended;
}

void os_thread_mark(bool is_marked)
{
    marked_thread = is_marked ? GetCurrentThreadId() : 0;
}

bool os_thread_is_marked(void)
{
    return marked_thread == GetCurrentThreadId();
}

uint32_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

uint64_t os_clock_ns(void)
{
    LARGE_INTEGER now, rate;

    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(now.QuadPart / rate.QuadPart * 1000000000 +
                      now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

void os_sleep_ms(unsigned milliseconds)
{
    Sleep(milliseconds);
}

/* The shortest sleep can last 15 ms. */
void os_sleep_us(unsigned microseconds)
{
    (void)microseconds;
    Sleep(0);
}

void os_yield(void)
{
    SwitchToThread();
}

/* Windows has no cancellation, and runs no handler on a thread that is doing something else. */
void os_calm_begin(struct os_calm *before)
{
    before->cancel = 0;
}

void os_calm_end(const struct os_calm *before)
{
    (void)before;
}

int os_cancel_defer(void)
{
    return 0;
}

void os_cancel_allow(int previous)
{
    (void)previous;
}
