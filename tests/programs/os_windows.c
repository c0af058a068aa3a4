#include "os.h"

#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>

enum {
    MOST_THREADS = 64,
    PAGE = 4096,
    LONGEST = 4200,
};

char **os_arguments(char **argv)
{
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);

    for (int i = 0; i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);

        argv[i] = malloc((size_t)size);
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, argv[i], size, NULL, NULL);
    }
    return argv;
}

static void *need(void *result, const char *name)
{
    if (!result) {
        (void)fprintf(stderr, "%s: error %lu\n", name, GetLastError());
        exit(3);
    }
    return result;
}

void *os_open(const char *library)
{
    wchar_t wide[LONGEST];

    MultiByteToWideChar(CP_UTF8, 0, library, -1, wide, LONGEST);
    return need(LoadLibraryW(wide), library);
}

void *os_open_globally(const char *library)
{
    return os_open(library);
}

void *os_symbol(void *library, const char *name)
{
    return need((void *)GetProcAddress(library, name), name);
}

void os_close(void *library)
{
    FreeLibrary(library);
}

FILE *os_open_beside(const char *suffix, const char *mode)
{
    static const wchar_t anchor;
    wchar_t path[LONGEST], wide_mode[8];
    HMODULE self;

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &anchor, &self);

    DWORD length = GetModuleFileNameW(self, path, LONGEST - 16);
    MultiByteToWideChar(CP_UTF8, 0, suffix, -1, path + length, 16);
    MultiByteToWideChar(CP_UTF8, 0, mode, -1, wide_mode, 8);
    return _wfopen(path, wide_mode);
}

void *os_page_end(size_t size)
{
    char *pages = VirtualAlloc(NULL, (size_t)2 * PAGE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);

    os_make_unreadable(pages + PAGE);
    return pages + PAGE - size;
}

void *os_executable_memory(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READWRITE);
}

void os_make_unreadable(void *address)
{
    DWORD before;

    if (!VirtualProtect(address, 1, PAGE_NOACCESS, &before))
        abort();
}

static HANDLE start;
static void (*thread_work)(int);

static DWORD WINAPI run_thread(void *index)
{
    WaitForSingleObject(start, INFINITE);
    thread_work((int)(intptr_t)index);
    return 0;
}

void os_run_threads(int count, void (*work)(int index))
{
    HANDLE threads[MOST_THREADS];

    if (count > MOST_THREADS)
        abort();
    thread_work = work;
    start = CreateEventW(NULL, TRUE, FALSE, NULL);
    for (int i = 0; i < count; i++)
        threads[i] =
            need(CreateThread(NULL, 0, run_thread, (void *)(intptr_t)i, 0, NULL), "thread");
    SetEvent(start);
    WaitForMultipleObjects((DWORD)count, threads, TRUE, INFINITE);
}

void os_sleep_ms(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

void os_kill_self(void)
{
    TerminateProcess(GetCurrentProcess(), 9);
}
