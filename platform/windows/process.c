/* The process: its variables and errors, and its exit. */
#include "os_process.h"
#include "wide.h"

#include <errno.h>
#include <stdatomic.h>

typedef int(__cdecl *at_exit_fn)(void (*)(void));

typedef BOOLEAN(WINAPI *shutdown_fn)(void);

static _Atomic(shutdown_fn) is_shutting_down;
static atomic_bool is_detached;
static _Atomic(void (*)(void)) exit_function;

bool os_cause(struct cause *cause, long error)
{
    wchar_t words[256] = L"";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, (DWORD)error, 0, words, COUNT_OF(words), NULL);

    while (length && wcschr(L". \r\n", words[length - 1]))
        words[--length] = L'\0';

    char *text = wide_to_utf8(words);
    cause_set(cause, "%s (error %ld)", text ? text : "", error);
    free(text);
    return false;
}

/* The C library's copy of the environment misses what the host sets through the system. */
char *os_variable(const char *name)
{
    wchar_t *wide_name = wide_from(name), *value = wide_variable(wide_name);
    char *text = wide_to_utf8(value);

    free(wide_name);
    free(value);
    return text;
}

static void run_exit_function(void)
{
    void (*function)(void) = atomic_exchange(&exit_function, NULL);

    if (function)
        function();
}

static void run_exit_function_detached(void)
{
    is_detached = true;
    run_exit_function();
}

/* ExitProcess detaches the DLLs that were loaded last first, and so every driver before this one.
 * A C library may run its exit handlers in between. */
bool os_libraries_are_gone(void)
{
    shutdown_fn ask = is_shutting_down;

    return is_detached || (ask && ask());
}

static void register_with(const wchar_t *c_library, const char *name)
{
    HMODULE module = GetModuleHandleW(c_library);
    at_exit_fn at_exit = module ? (at_exit_fn)(wide_fn)GetProcAddress(module, name) : NULL;

    if (at_exit)
        at_exit(run_exit_function);
}

/* A DLL's own atexit runs when it is detached, after the DLLs that it loaded have been. The host's
 * exit() comes sooner, so whichever shared C library the host uses is asked as well. */
bool os_at_exit(void (*function)(void))
{
    exit_function = function;
    is_shutting_down = (shutdown_fn)wide_system_function(L"ntdll.dll", "RtlDllShutdownInProgress");
    register_with(L"ucrtbase.dll", "_crt_atexit");
    register_with(L"msvcrt.dll", "atexit");
    return atexit(run_exit_function_detached) == 0;
}

static void (*unload_function)(void);

static void run_unload_function(void)
{
    run_exit_function_detached();
    unload_function();
}

/* If this fails there is no summary, and the trace keeps its unused space. */
void os_at_unload(void (*function)(void))
{
    unload_function = function;
    (void)atexit(run_unload_function);
}

bool os_at_fork(void (*before)(void), void (*in_parent)(void))
{
    (void)before, (void)in_parent;
    return true;
}

bool os_at_fork_in_child(void (*function)(void))
{
    (void)function;
    return true;
}

uint32_t os_process_id(void)
{
    return GetCurrentProcessId();
}

struct os_errors os_errors_save(void)
{
    DWORD system = GetLastError();

    return (struct os_errors){errno, system};
}

void os_errors_restore(struct os_errors errors)
{
    errno = errors.c_library;
    SetLastError(errors.system);
}
