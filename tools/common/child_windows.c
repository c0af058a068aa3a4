#include "child.h"

#include "os_process.h"
#include "pool.h"
#include "string_list.h"
#include "windows/command_line.h"
#include "windows/wide.h"

#include <stdio.h>

struct child {
    PROCESS_INFORMATION process;
};

/* The console tells the child itself of Ctrl+C. Ignoring it outright would be inherited. */
static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static void share_console(STARTUPINFOW *startup, enum child_output output)
{
    startup->dwFlags = STARTF_USESTDHANDLES;
    startup->hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    startup->hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    startup->hStdError = GetStdHandle(STD_ERROR_HANDLE);
    if (output == CHILD_OUTPUT_TO_STDERR)
        startup->hStdOutput = startup->hStdError;
}

struct child *child_try(const char *const *argv, const struct child_options *options,
                        struct cause *cause)
{
    struct child *child = must(malloc(sizeof *child));
    STARTUPINFOW startup = {.cb = sizeof startup};
    DWORD flags = CREATE_SUSPENDED;
    const wchar_t *program = NULL;

    /* Named apart from its command line, a program may have a path of any length. */
    if (strlen(argv[0]) >= MAX_PATH)
        program = must(wide_path(argv[0]));
    if (options->is_detached)
        flags |= DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    else
        share_console(&startup, options->output);
    (void)fflush(stdout);
    if (!CreateProcessW(program, must(command_line_of(argv)), NULL, NULL, !options->is_detached,
                        flags, NULL, NULL, &startup, &child->process)) {
        os_cause(cause, (long)GetLastError());
        return NULL;
    }
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    if (options->prepare)
        options->prepare(child->process.hProcess, options->context);
    ResumeThread(child->process.hThread);
    CloseHandle(child->process.hThread);
    return child;
}

struct ending child_wait(struct child *child, uint32_t milliseconds)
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
