/* An output file that other processes may be appending to, renaming or cutting short. */
#include "os_process.h"
#include "output.h"

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    QUICK_TRIES = 100,
    PATIENT_TRIES = 1000,
};

const bool os_output_replaces_mapped = false;

/* Locks are mandatory, so this one covers a byte that no file reaches. */
static OVERLAPPED lock_range(void)
{
    return (OVERLAPPED){.OffsetHigh = 0x7FFFFFF0};
}

bool os_output_take(struct os_output *output, const char *path, struct cause *cause)
{
    (void)path;
    if (!output->file || GetFileType(output->file) != FILE_TYPE_DISK)
        return cause_set(cause, "it is not a regular file");

    HANDLE file = ReOpenFile(output->file, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, 0);
    if (file == INVALID_HANDLE_VALUE)
        return os_cause(cause, (long)GetLastError());
    CloseHandle(output->file);
    *output = (struct os_output){.file = file, .is_taken = true};
    return true;
}

bool os_output_is_at(struct os_output *output, const char *path)
{
    wchar_t *wide = wide_path(path);
    BY_HANDLE_FILE_INFORMATION ours, found;

    if (!wide)
        return true;

    HANDLE file = CreateFileW(wide, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    bool is_missing = file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND;
    free(wide);
    if (file == INVALID_HANDLE_VALUE)
        return !is_missing;

    bool is_other =
        GetFileInformationByHandle(output->file, &ours) &&
        GetFileInformationByHandle(file, &found) &&
        (ours.nFileIndexLow != found.nFileIndexLow || ours.nFileIndexHigh != found.nFileIndexHigh);
    CloseHandle(file);
    return !is_other;
}

bool os_output_size(struct os_output *output, uint64_t *size)
{
    LARGE_INTEGER found;

    if (!GetFileSizeEx(output->file, &found))
        return false;
    *size = (uint64_t)found.QuadPart;
    return true;
}

bool os_output_append(struct os_output *output, const char *data, size_t size, struct cause *cause)
{
    return os_output_write(output, data, size, cause);
}

bool os_output_read(struct os_output *output, uint64_t offset, char *data, size_t size)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count;

    return ReadFile(output->file, data, (DWORD)size, &count, &place) && count == size;
}

/* This fails while any process has part of the file mapped. */
bool os_output_shorten(struct os_output *output, uint64_t size)
{
    return SetFilePointerEx(output->file, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL,
                            FILE_BEGIN) &&
           SetEndOfFile(output->file);
}

bool os_output_lock(struct os_output *output)
{
    const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    OVERLAPPED range = lock_range();

    for (int tries = 0; !LockFileEx(output->file, flags, 0, 1, 0, &range); tries++) {
        if (GetLastError() != ERROR_LOCK_VIOLATION)
            return false;
        output->is_lock_stuck |= tries == QUICK_TRIES + PATIENT_TRIES;
        if (output->is_lock_stuck)
            return false;
        Sleep(tries < QUICK_TRIES ? 0 : 1);
    }
    output->is_lock_stuck = false;
    return true;
}

void os_output_unlock(struct os_output *output)
{
    OVERLAPPED range = lock_range();

    UnlockFileEx(output->file, 0, 1, 0, &range);
}

uint64_t os_output_position(struct os_output *output, struct cause *cause)
{
    LARGE_INTEGER position;

    return SetFilePointerEx(output->file, (LARGE_INTEGER){.QuadPart = 0}, &position, FILE_CURRENT)
               ? (uint64_t)position.QuadPart
               : os_cause(cause, (long)GetLastError());
}

/* Windows has no way to do that to a file that is mapped. */
void os_output_free_if_deleted(struct os_output *output)
{
    (void)output;
}

bool os_output_move(const char *path, const char *new_path)
{
    wchar_t *from = wide_path(path), *to = wide_path(new_path);
    bool is_moved = from && to && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);

    free(from);
    free(to);
    return is_moved;
}
