#include "channel.h"

#include "common/console.h"
#include "common/string_list.h"
#include "windows/wide.h"

#include <stdlib.h>

enum {
    PIPE_SIZE = 1024 * 1024,
    POLL_MS = 10,
};

static HANDLE reading, writing;

unsigned long channel_open(void)
{
    if (!reading && !CreatePipe(&reading, &writing, NULL, PIPE_SIZE))
        exit(complain(EXIT_PROBLEMS, "cannot make a pipe: error %lu", GetLastError()));
    SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return (unsigned long)(uintptr_t)writing;
}

const char *channel_setting(void)
{
    return format("pipe:%lu:0:%lu", channel_open(), GetCurrentProcessId());
}

size_t channel_read(char *data, size_t room, unsigned milliseconds)
{
    DWORD ready = 0, size = 0;

    for (unsigned waited = 0; PeekNamedPipe(reading, NULL, 0, NULL, &ready, NULL) && !ready;
         waited += POLL_MS) {
        if (waited >= milliseconds)
            return 0;
        Sleep(POLL_MS);
    }
    if (!ready || !ReadFile(reading, data, (DWORD)room, &size, NULL))
        return 0;
    return size;
}
