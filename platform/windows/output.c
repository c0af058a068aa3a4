/* Writing records to stderr or a file without disturbing the host. */
#include "output.h"

#include "heap.h"
#include "os_process.h"

/* Room for a token's user or owner, each of which starts with a pointer to its SID. */
union identity {
    PSID sid;
    BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
};

static struct os_output standard_error;

struct os_output *os_output_stderr(void)
{
    return &standard_error;
}

static bool get_identity(TOKEN_INFORMATION_CLASS which, union identity *identity)
{
    HANDLE token;
    DWORD size;

    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;

    bool known = GetTokenInformation(token, which, identity, sizeof *identity, &size);
    CloseHandle(token);
    return known;
}

/* What an elevated process creates belongs to its token's owner, the Administrators group. File
 * systems without owners, such as FAT, report none or Everyone. */
bool output_belongs_to_another(HANDLE file)
{
    union {
        SECURITY_DESCRIPTOR descriptor;
        BYTE room[sizeof(SECURITY_DESCRIPTOR) + SECURITY_MAX_SID_SIZE];
    } security;
    union identity user, creator;
    PSID owner = NULL;
    BOOL defaulted;
    DWORD size;

    if (GetFileType(file) != FILE_TYPE_DISK ||
        !GetKernelObjectSecurity(file, OWNER_SECURITY_INFORMATION, &security, sizeof security,
                                 &size) ||
        !GetSecurityDescriptorOwner(&security, &owner, &defaulted) || !owner ||
        IsWellKnownSid(owner, WinWorldSid))
        return false;
    return !(get_identity(TokenUser, &user) && EqualSid(owner, user.sid)) &&
           !(get_identity(TokenOwner, &creator) && EqualSid(owner, creator.sid));
}

static HANDLE open_private(const wchar_t *path, DWORD flags)
{
    union {
        ACL list;
        DWORD room[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / 4];
    } access;
    SECURITY_DESCRIPTOR descriptor;
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, &descriptor, FALSE};
    union identity user;

    if (!get_identity(TokenUser, &user) ||
        !InitializeAcl(&access.list, sizeof access, ACL_REVISION) ||
        !AddAccessAllowedAce(&access.list, ACL_REVISION, FILE_ALL_ACCESS, user.sid) ||
        !InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) ||
        !SetSecurityDescriptorDacl(&descriptor, TRUE, &access.list, FALSE) ||
        !SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | READ_CONTROL | SYNCHRONIZE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &attributes,
                       OPEN_ALWAYS, flags, NULL);
}

static HANDLE open_own(const wchar_t *path, DWORD flags, struct cause *cause)
{
    HANDLE file = open_private(path, flags);

    if (file == INVALID_HANDLE_VALUE) {
        os_cause(cause, (long)GetLastError());
        return NULL;
    }
    if (!output_belongs_to_another(file))
        return file;
    cause_set(cause, "it belongs to another user");
    CloseHandle(file);
    return NULL;
}

struct os_output *os_output_open(const char *path, struct cause *cause)
{
    struct os_output *output = heap_get(sizeof *output);
    wchar_t *wide = wide_path(path);
    BY_HANDLE_FILE_INFORMATION information;
    HANDLE file = NULL;

    /* A link's own owner is checked before it is followed. */
    if (output && wide)
        file = open_own(wide, FILE_FLAG_OPEN_REPARSE_POINT, cause);
    else
        os_cause(cause, ERROR_NOT_ENOUGH_MEMORY);
    if (file && GetFileInformationByHandle(file, &information) &&
        information.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        CloseHandle(file);
        file = open_own(wide, 0, cause);
    }
    free(wide);
    if (!file) {
        free(output);
        return NULL;
    }
    *output = (struct os_output){.file = file};
    return output;
}

/* An elevated program takes only what it has inherited, since its variables are not trusted. */
static HANDLE holder_of(const struct os_pipe *pipe)
{
    HANDLE handle = (HANDLE)(uintptr_t)pipe->number;
    ULONG server = 0;
    DWORD flags = 0;

    if (GetHandleInformation(handle, &flags) && flags & HANDLE_FLAG_INHERIT &&
        GetNamedPipeServerProcessId(handle, &server) && server == pipe->owner)
        return GetCurrentProcess();
    if (os_privilege() != OS_ORDINARY)
        return NULL;
    return OpenProcess(PROCESS_DUP_HANDLE, FALSE, pipe->owner);
}

struct os_output *os_output_inherit(const struct os_pipe *pipe)
{
    HANDLE holder = holder_of(pipe), copy = NULL;
    struct os_output *output = NULL;

    if (!holder)
        return NULL;
    DuplicateHandle(holder, (HANDLE)(uintptr_t)pipe->number, GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    if (holder != GetCurrentProcess())
        CloseHandle(holder);
    if (copy && GetFileType(copy) == FILE_TYPE_PIPE)
        output = heap_get(sizeof *output);
    if (output)
        *output = (struct os_output){.file = copy};
    else if (copy)
        CloseHandle(copy);
    return output;
}

/* A console would show UTF-8 in its own code page. */
static bool write_console(HANDLE console, const char *data, size_t size)
{
    wchar_t *wide = heap_zeroed(size + 1, sizeof *wide);
    int length = wide ? MultiByteToWideChar(CP_UTF8, 0, data, (int)size, wide, (int)size) : 0;
    DWORD written;
    bool done = length && WriteConsoleW(console, wide, (DWORD)length, &written, NULL);

    free(wide);
    return done;
}

bool os_output_write(struct os_output *output, const char *data, size_t size, struct cause *cause)
{
    HANDLE file = output == &standard_error ? GetStdHandle(STD_ERROR_HANDLE) : output->file;
    DWORD mode, written;

    /* A program without a console may open one later. */
    if (!file || file == INVALID_HANDLE_VALUE)
        return true;
    if (output == &standard_error && GetConsoleMode(file, &mode) && write_console(file, data, size))
        return true;
    for (; size; data += written, size -= written) {
        OVERLAPPED at_end = {.Offset = MAXDWORD, .OffsetHigh = MAXDWORD};

        if (!WriteFile(file, data, (DWORD)size, &written, output->is_taken ? &at_end : NULL) ||
            !written)
            return os_cause(cause, (long)GetLastError());
    }
    return true;
}

void os_output_close(struct os_output *output)
{
    if (output == &standard_error)
        return;
    CloseHandle(output->file);
    free(output);
}

/* The console's mode is the host's, so escape sequences are used only if they are on already. */
bool os_output_is_terminal(struct os_output *output)
{
    DWORD mode;

    return output == &standard_error && GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}
