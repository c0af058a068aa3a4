/* Opening libraries, and saying why one did not open. */
#include "cause.h"
#include "self.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

/* What every linker puts at the start of a file. */
struct start {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[32];
};

static bool segments_fit(const ElfW(Phdr) * segments, size_t count, uint64_t file_size)
{
    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_LOAD && segments[i].p_filesz &&
            (segments[i].p_offset > file_size ||
             segments[i].p_filesz > file_size - segments[i].p_offset))
            return false;
    }
    return true;
}

/* patchelf may have moved the segments, which then take a second read. */
static bool check_segments(int file, struct start *start, size_t known, uint64_t file_size,
                           struct platform_cause *cause)
{
    size_t count = start->header.e_phnum < COUNT_OF(start->segments) ? start->header.e_phnum
                                                                     : COUNT_OF(start->segments);
    ssize_t size = (ssize_t)(known - sizeof start->header);

    if (start->header.e_phoff != sizeof start->header)
        size = start->header.e_phoff > file_size
                   ? 0
                   : pread(file, start->segments, sizeof start->segments,
                           (off_t)start->header.e_phoff);
    if (size < 0)
        return cause_set_system(cause, errno);
    return ((size_t)size >= count * sizeof start->segments[0] &&
            segments_fit(start->segments, count, file_size)) ||
           cause_set(cause, "the file is cut short");
}

static bool check_contents(int file, uint64_t size, enum platform_load_fault *fault,
                           struct platform_cause *cause)
{
    struct start start;
    const ElfW(Ehdr) *header = &start.header;
    ssize_t known = pread(file, &start, sizeof start, 0);

    if (known < 0)
        return cause_set_system(cause, errno);
    if ((size_t)known < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return cause_set(cause, size ? "it is not an ELF file" : "the file is empty");
    if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS]) {
        *fault = PLATFORM_LOAD_WRONG_ARCHITECTURE;
        return cause_set(cause, "it is %d-bit and this program is %d-bit",
                         sizeof(void *) == 8 ? 32 : 64, (int)sizeof(void *) * 8);
    }
    if (header->e_machine != __ehdr_start.e_machine) {
        *fault = PLATFORM_LOAD_WRONG_ARCHITECTURE;
        return cause_set(cause, "it is built for another processor");
    }
    return check_segments(file, &start, (size_t)known, size, cause);
}

/* dlopen waits for ever on a pipe, dies of SIGBUS on a truncated library, and calls another
 * processor's library missing. A path that cannot be examined is still left to it, because it
 * expands $LIB and its kin. */
static bool check_file(const char *path, enum platform_load_fault *fault,
                       struct platform_cause *cause)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return true;
    *fault = PLATFORM_LOAD_NOT_A_LIBRARY;
    if (!S_ISREG(status.st_mode))
        return cause_set(cause, "it is not a regular file");

    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return true;

    bool sound = check_contents(file, (uint64_t)status.st_size, fault, cause);
    close(file);
    return sound;
}

/* The length of the name that starts `*message`, if that says a file is missing; or else 0. glibc
 * says "FILE: ...: No such file or directory", in the host's language. musl puts words of its own
 * before that, and "(needed by FILE)" after. */
static size_t missing_file(const char **message)
{
    static const char musl[] = "Error loading shared library ";
    bool is_musl = text_starts_with(*message, musl);

    if (!(is_musl ? strstr(*message, strerror(ENOENT)) != NULL
                  : text_ends_with(*message, strerror(ENOENT))))
        return 0;
    *message += is_musl ? strlen(musl) : 0;

    const char *colon = strstr(*message, ": ");
    return colon ? (size_t)(colon - *message) : 0;
}

static enum platform_load_fault classify(const char *name, const char *message,
                                         struct platform_cause *cause)
{
    cause_set(cause, "%s", message);

    size_t length = missing_file(&message);
    if (length && text_starts_with(message, name) && message[strlen(name)] == ':')
        return PLATFORM_LOAD_NOT_FOUND;
    if (length) {
        cause_set(cause, "%.*s", (int)length, message);
        return PLATFORM_LOAD_DEPENDENCY_MISSING;
    }
    if (strstr(message, "undefined symbol") || strstr(message, "' not found") ||
        strstr(message, "symbol not found"))
        return PLATFORM_LOAD_SYMBOL_MISSING;
    return strstr(message, "ELFCLASS") ? PLATFORM_LOAD_WRONG_ARCHITECTURE : PLATFORM_LOAD_OTHER;
}

struct platform_library *platform_library_open(const char *name, enum platform_load_fault *fault,
                                               struct platform_cause *cause)
{
    if (strchr(name, '/') && !check_file(name, fault, cause))
        return NULL;

    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        const char *message = dlerror();

        *fault = classify(name, message ? message : "the dynamic linker gave no reason", cause);
    }
    return library;
}

/* The library is linked with -z nodelete. */
void platform_stay_loaded(void)
{
}

static void *look_up(void *scope, const char *name)
{
    void *symbol = dlsym(scope, name);

    /* The host's next dlerror must not get our failure. */
    if (!symbol)
        dlerror();
    return symbol;
}

void *platform_library_symbol(struct platform_library *library, const char *name)
{
    return look_up(library, name);
}

void *platform_global_symbol(const char *name)
{
    return look_up(RTLD_DEFAULT, name);
}
