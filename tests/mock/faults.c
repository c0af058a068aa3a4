/* Preloaded, this fails a call that the loader itself makes to the C library: the FAULT_ATth of the
 * function FAULT_IN. With FAULT_LASTS every later allocation fails too. The fault creates the file
 * FAULT_LOG. */
#undef _FILE_OFFSET_BITS

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These have no use for the real prototypes: every argument is a word, and is passed on. */
typedef intptr_t word;

static struct dl_find_object loader;
static const char *fault_in;
static long fault_at;
static bool lasts;
static atomic_long count;
static pid_t owner;

__attribute__((constructor)) static void start(void)
{
    const char *at = getenv("FAULT_AT");

    if (!at || _dl_find_object(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader) != 0)
        return;
    fault_at = strtol(at, NULL, 10);
    fault_in = getenv("FAULT_IN");
    lasts = getenv("FAULT_LASTS") != NULL;
    owner = getpid();
    /* The probe's helper is another process, with no faults of its own. */
    unsetenv("FAULT_AT");
}

static bool fails(const void *caller, const char *name, int error)
{
    if (caller < loader.dlfo_map_start || caller >= loader.dlfo_map_end || getpid() != owner)
        return false;

    bool is_first = strcmp(name, fault_in) == 0 && ++count == fault_at;
    if (!is_first && !(lasts && count >= fault_at && error == ENOMEM))
        return false;
    syscall(SYS_close, syscall(SYS_openat, AT_FDCWD, getenv("FAULT_LOG"), O_CREAT, 0600));
    errno = error;
    return true;
}

#define REPLACE(name, real, error, failure)                                                        \
    word replaced_##name(word a, word b, word c, word d, word e, word f) __asm__(#name);           \
    word replaced_##name(word a, word b, word c, word d, word e, word f)                           \
    {                                                                                              \
        if (fails(__builtin_return_address(0), #name, error))                                      \
            return failure;                                                                        \
        return ((word(*)(word, word, word, word, word, word))(real))(a, b, c, d, e, f);            \
    }

#define FAIL(name, error, failure) REPLACE(name, dlsym(RTLD_NEXT, #name), error, failure)

/* dlsym may allocate. */
#define ALLOCATOR(name)                                                                            \
    word real_##name(word, word, word, word, word, word) __asm__("__libc_" #name);                 \
    REPLACE(name, real_##name, ENOMEM, 0)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
ALLOCATOR(malloc)
ALLOCATOR(calloc)
ALLOCATOR(realloc)
FAIL(__cxa_atexit, ENOMEM, -1)
FAIL(__register_atfork, ENOMEM, ENOMEM)
FAIL(mmap64, ENOMEM, -1)
FAIL(madvise, ENOMEM, -1)
FAIL(mprotect, ENOMEM, -1)

FAIL(__getdelim, EIO, -1)
FAIL(access, EIO, -1)
FAIL(dlmopen, EIO, 0)
FAIL(dlopen, EIO, 0)
FAIL(dup3, EIO, -1)
FAIL(fchmod, EIO, -1)
FAIL(fcntl64, EIO, -1)
FAIL(fopen64, EIO, 0)
FAIL(fstat64, EIO, -1)
FAIL(fallocate64, EIO, -1)
FAIL(ftruncate64, EIO, -1)
FAIL(lseek64, EIO, -1)
FAIL(lstat64, EIO, -1)
FAIL(mkdir, EIO, -1)
FAIL(mkostemp64, EIO, -1)
FAIL(open64, EIO, -1)
FAIL(opendir, EIO, 0)
FAIL(pipe2, EIO, -1)
FAIL(poll, EIO, -1)
FAIL(pread64, EIO, -1)
FAIL(read, EIO, -1)
FAIL(readdir64, EIO, 0)
FAIL(readlink, EIO, -1)
FAIL(realpath, EIO, 0)
FAIL(rename, EIO, -1)
FAIL(stat64, EIO, -1)
FAIL(statx, EIO, -1)
FAIL(unlink, EIO, -1)
FAIL(write, EIO, -1)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
