/* Starts a program with our folder set as its DLL directory, which comes before System32. */
#include "launch.h"

#include "common/binaries/reader.h"
#include "common/child.h"
#include "common/console.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "origin.h"
#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "os_program.h"
#include "windows/wide.h"

#include <winternl.h>

enum {
    NOT_FOUND = 127
};

static void warn_of_copy(void *context, const char *name)
{
    const char *path = format("%s\\%s", (const char *)context, name);
    struct binary copy;

    if (origin_is_loader_name(name) && !binary_open(&copy, path) && !copy.is_clshim)
        complain(0, "pyopencl asks for its own renamed loader. To use this one: %s",
                 remedy_displace(&(struct place){.path = path}, NULL));
}

/* A Python's packages lie under its own folder or, in a virtual environment, the one above. */
static void warn_of_wheels(const char *python)
{
    const char *roots[] = {folder_of(python), folder_of(folder_of(python))};
    struct cause cause;

    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        char *folder = format("%s\\Lib\\site-packages\\pyopencl.libs", roots[i]);

        os_folder_list(folder, warn_of_copy, folder, &cause);
    }
}

static void warn_if_it_cannot_win(const char *path, const char *loader)
{
    const char *beside = format("%s\\OpenCL.dll", folder_of(path));
    struct binary program, library, own;

    if (binary_open(&program, path) || binary_open(&library, loader))
        return;
    if (!binary_fits(&library, &program))
        complain(0, "%s is %s and this loader is %s, so it keeps its own. Use the %u-bit clshim",
                 path, binary_architecture(&program), binary_architecture(&library), program.bits);
    else if (!binary_open(&own, beside) && !own.is_clshim)
        complain(0, "%s comes first, being beside the program. To replace it: %s", beside,
                 remedy_install(folder_of(path)));
    if (text_matches("python*.exe", os_path_name(path)))
        warn_of_wheels(path);
    for (size_t i = 0; i < program.needs.count; i++) {
        if (origin_is_loader_name(program.needs.items[i]) && strchr(program.needs.items[i], '-'))
            complain(0, "%s asks for %s, a renamed loader. Give its folder to clshim install --app",
                     path, program.needs.items[i]);
    }
}

typedef NTSTATUS(WINAPI *query_process_fn)(HANDLE, PROCESSINFOCLASS, void *, ULONG, ULONG *);

static bool is_like_us(HANDLE process)
{
    BOOL ours = FALSE, theirs = FALSE;

    return IsWow64Process(GetCurrentProcess(), &ours) && IsWow64Process(process, &theirs) &&
           ours == theirs;
}

/* Windows passes the DLL directory on to a child, but Wine does not. There the suspended child is
 * given the whole search path, in the field that comes before its image's name. */
static void pass_folder_under_wine(HANDLE process, const char *program, const char *folder)
{
    query_process_fn query =
        (query_process_fn)wide_system_function(L"ntdll.dll", "NtQueryInformationProcess");
    const char *path = keep(os_variable("PATH"));
    PROCESS_BASIC_INFORMATION basic;
    RTL_USER_PROCESS_PARAMETERS *parameters;

    if (!path)
        path = "";
    if (!wide_system_function(L"ntdll.dll", "wine_get_version") || !query || !is_like_us(process) ||
        query(process, ProcessBasicInformation, &basic, sizeof basic, NULL) != 0 ||
        !ReadProcessMemory(process, &basic.PebBaseAddress->ProcessParameters, &parameters,
                           sizeof(void *), NULL))
        return;

    const wchar_t *search = must(wide_from(
        format("%s;%s;C:\\windows\\system32;C:\\windows;%s", folder_of(program), folder, path)));
    size_t size = (wcslen(search) + 1) * sizeof *search;
    UNICODE_STRING string = {(USHORT)(size - sizeof *search), (USHORT)size,
                             VirtualAllocEx(process, NULL, size, MEM_COMMIT, PAGE_READWRITE)};

    if (string.Buffer && WriteProcessMemory(process, string.Buffer, search, size, NULL))
        WriteProcessMemory(process, (char *)&parameters->ImagePathName - sizeof string, &string,
                           sizeof string, NULL);
}

/* Setting a DLL directory takes the current folder out of the search. Its place was just before
 * PATH.
 */
static void keep_current_folder(void)
{
    const char *path = keep(os_variable("PATH"));

    if (path)
        os_program_set("PATH", must(text_join(".;", path, "")));
    else
        os_program_set("PATH", ".");
}

struct target {
    const char *program, *folder;
};

static void prepare(void *process, const void *context)
{
    const struct target *target = context;

    pass_folder_under_wine(process, target->program, target->folder);
}

int launch_program(char **argv, const char *loader)
{
    const char *path = system_find_program(argv[0]);
    struct target target = {.program = argv[0], .folder = folder_of(loader)};
    struct child_options options = {.prepare = prepare, .context = &target};
    struct cause cause;

    if (path) {
        warn_if_it_cannot_win(path, loader);
        target.program = path;
    }
    keep_current_folder();
    SetDllDirectoryW(must(wide_from(target.folder)));

    struct child *child = child_try((const char *const *)argv, &options, &cause);
    if (!child)
        return complain(NOT_FOUND, "cannot run %s: %s", argv[0], cause.text);
    return child_wait(child, CHILD_FOREVER).status;
}
