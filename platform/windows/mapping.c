/* Mapping parts of an output file that other processes may be appending to. */
#include "output.h"

enum {
    GRANULARITY = 64 * 1024
};

/* Locks are mandatory, so this one covers a byte that no file reaches. */
static OVERLAPPED lock_range(void)
{
    return (OVERLAPPED){.OffsetHigh = 0x7FFFFFF0};
}

bool platform_output_allow_mapping(struct platform_output *output, const char *path,
                                   struct platform_cause *cause)
{
    (void)path;
    if (!output->file || GetFileType(output->file) != FILE_TYPE_DISK)
        return cause_set(cause, "it is not a regular file");

    HANDLE file = ReOpenFile(output->file, GENERIC_READ | GENERIC_WRITE,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (file == INVALID_HANDLE_VALUE)
        return cause_set_system(cause, (long)GetLastError());
    CloseHandle(output->file);
    *output = (struct platform_output){file, true};
    return true;
}

bool platform_output_lock(struct platform_output *output)
{
    OVERLAPPED range = lock_range();

    return LockFileEx(output->file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &range);
}

void platform_output_unlock(struct platform_output *output)
{
    OVERLAPPED range = lock_range();

    UnlockFileEx(output->file, 0, 1, 0, &range);
}

uint64_t platform_output_position(struct platform_output *output, struct platform_cause *cause)
{
    LARGE_INTEGER position;

    return SetFilePointerEx(output->file, (LARGE_INTEGER){.QuadPart = 0}, &position, FILE_CURRENT)
               ? (uint64_t)position.QuadPart
               : cause_set_system(cause, (long)GetLastError());
}

uint64_t platform_output_size(struct platform_output *output)
{
    LARGE_INTEGER size;

    return GetFileSizeEx(output->file, &size) ? (uint64_t)size.QuadPart : 0;
}

/* This fails while any process has part of the file mapped. */
bool platform_output_shorten(struct platform_output *output, uint64_t size)
{
    return SetFilePointerEx(output->file, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL,
                            FILE_BEGIN) &&
           SetEndOfFile(output->file);
}

bool platform_output_map(struct platform_output *output, uint64_t offset, size_t size,
                         struct platform_view *view, struct platform_cause *cause)
{
    size_t before = (size_t)(offset % GRANULARITY);
    uint64_t start = offset - before;
    HANDLE mapping = CreateFileMappingW(output->file, NULL, PAGE_READWRITE, 0, 0, NULL);
    char *base = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, (DWORD)(start >> 32),
                                         (DWORD)start, before + size)
                         : NULL;

    if (base)
        *view = (struct platform_view){base + before, base, before + size};
    else
        cause_set_system(cause, (long)GetLastError());
    if (mapping)
        CloseHandle(mapping);
    return base != NULL;
}

void platform_output_unmap(struct platform_view *view)
{
    if (view->base)
        UnmapViewOfFile(view->base);
    *view = (struct platform_view){0};
}
