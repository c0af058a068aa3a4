#include "child.h"

#include "console.h"
#include "os_process.h"
#include "pool.h"
#include "string_list.h"
#include "windows/command_line.h"
#include "windows/wide.h"

#include <stdio.h>

struct child {
    PROCESS_INFORMATION process;
};

static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT;
}

struct child *child_start(const char *const *argv, bool keeps_stdout)
{
    struct child *child = must(malloc(sizeof *child));
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(keeps_stdout ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    struct cause cause;

    (void)fflush(stdout);
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    if (CreateProcessW(must(wide_path(argv[0])), must(command_line_of(argv)), NULL, NULL, TRUE, 0,
                       NULL, NULL, &startup, &child->process))
        return child;
    os_cause(&cause, (long)GetLastError());
    exit(complain(EXIT_PROBLEMS, "cannot start a child process: %s", cause.text));
}

struct ending child_wait(struct child *child, unsigned milliseconds)
{
    DWORD status = 0;

    if (WaitForSingleObject(child->process.hProcess, milliseconds) == WAIT_TIMEOUT)
        return (struct ending){0};
    SetConsoleCtrlHandler(leave_to_child, FALSE);
    GetExitCodeProcess(child->process.hProcess, &status);

    struct ending ending = {
        .is_over = true,
        .was_interrupted = status == CONTROL_C_EXIT,
        .has_crashed = status != CONTROL_C_EXIT && status >= 0x80000000 && status < 0xFFFF0000,
        .status = (int)status,
        .words = format("exited (status %ld)", (long)status),
    };
    if (ending.was_interrupted)
        ending.words = "was interrupted";
    if (ending.has_crashed)
        ending.words = format("crashed (exception 0x%08lx)", status);
    return ending;
}

uint32_t child_id(const struct child *child)
{
    return child->process.dwProcessId;
}

void child_kill(uint32_t id)
{
    HANDLE process = OpenProcess(PROCESS_TERMINATE, FALSE, id);

    if (process) {
        TerminateProcess(process, 1);
        CloseHandle(process);
    }
}
