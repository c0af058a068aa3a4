#include "library.h"

#include "elf_file.h"
#include "os_image.h"
#include "text.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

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

static enum os_load_fault classify(const char *name, const char *message, struct cause *cause)
{
    cause_set(cause, "%s", message);

    size_t length = missing_file(&message);
    if (length && text_starts_with(message, name) && message[strlen(name)] == ':')
        return OS_LOAD_NOT_FOUND;
    if (length) {
        cause_set(cause, "%.*s", (int)length, message);
        return OS_LOAD_DEPENDENCY_MISSING;
    }
    if (strstr(message, "undefined symbol") || strstr(message, "' not found") ||
        strstr(message, "symbol not found"))
        return OS_LOAD_SYMBOL_MISSING;
    return strstr(message, "ELFCLASS") ? OS_LOAD_WRONG_ARCHITECTURE : OS_LOAD_OTHER;
}

static void *open_with(const char *name, int binding, enum os_load_fault *fault,
                       struct cause *cause)
{
    void *library = dlopen(name, binding | RTLD_LOCAL);

    if (!library) {
        const char *message = dlerror();

        *fault = classify(name, message ? message : "the dynamic linker gave no reason", cause);
    }
    return library;
}

struct os_library *library_open_bound(const char *name, enum os_load_fault *fault,
                                      struct cause *cause)
{
    if (strchr(name, '/') && !elf_file_check(name, fault, cause))
        return NULL;
    return open_with(name, RTLD_NOW, fault, cause);
}

struct os_library *library_open_lazily(const char *name, enum os_load_fault *fault,
                                       struct cause *cause)
{
    if (*fault != OS_LOAD_SYMBOL_MISSING && *fault != OS_LOAD_OTHER)
        return NULL;
    return open_with(name, RTLD_LAZY, fault, cause);
}

struct os_library *os_library_open(const char *name, enum os_load_fault *fault, struct cause *cause)
{
    struct os_library *library = library_open_bound(name, fault, cause);

    return library ? library : library_open_lazily(name, fault, cause);
}

char *os_library_own_name(const char *name)
{
    char *path = os_library_find(name), *own_name = NULL;
    struct elf elf;

    if (path && elf_file_open(&elf, path)) {
        const char *soname = elf_name(&elf, ELF_SONAME);

        if (soname && *soname)
            own_name = text_copy(soname);
        elf_file_close(&elf);
    }
    free(path);
    return own_name;
}

/* Our own library is linked with -z nodelete, but the static one may be part of someone's plug-in.
 */
void os_stay_loaded(void)
{
    struct os_image self;

    if (os_image_at((const void *)os_stay_loaded, &self) && !self.is_program &&
        strcmp(self.own_name, "libOpenCL.so.1") != 0 &&
        !dlopen(self.file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
}

static void *look_up(void *scope, const char *name)
{
    void *symbol = dlsym(scope, name);

    /* The host's next dlerror must not get our failure. */
    if (!symbol)
        dlerror();
    return symbol;
}

void *os_library_symbol(struct os_library *library, const char *name)
{
    return look_up(library, name);
}

void *os_global_symbol(const char *name)
{
    return look_up(RTLD_DEFAULT, name);
}
