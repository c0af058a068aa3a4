#include "library.h"

#include "elf_file.h"
#include "os_image.h"
#include "os_path.h"
#include "text.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The length of the name that starts `*message`, if that says a file is missing; or else 0. glibc
 * says "FILE: ...: No such file or directory", in the host's language. musl puts words of its own
 * before that, and "(needed by FILE)" after. */
static size_t missing_file(const char **message)
{
    static const char musl[] = "Error loading shared library ";

    if (text_starts_with(*message, musl) && strstr(*message, strerror(ENOENT)))
        *message += strlen(musl);
    else if (!text_ends_with(*message, strerror(ENOENT)))
        return 0;

    const char *colon = strstr(*message, ": ");
    if (!colon)
        return 0;
    return (size_t)(colon - *message);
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
    if (strstr(message, "ELFCLASS"))
        return OS_LOAD_WRONG_ARCHITECTURE;
    return OS_LOAD_OTHER;
}

static const char *last_message(void)
{
    const char *message = dlerror();

    if (!message)
        return "the dynamic linker gave no reason";
    return message;
}

bool library_explain_failure(struct cause *cause)
{
    return cause_set(cause, "%s", last_message());
}

struct os_library *library_open_sound(const char *name, int binding, enum os_load_fault *fault,
                                      struct cause *cause)
{
    void *library = dlopen(name, binding | RTLD_LOCAL);

    if (!library)
        *fault = classify(name, last_message(), cause);
    return library;
}

struct os_library *os_library_open(const char *name, enum os_load_fault *fault, struct cause *cause)
{
    if (strchr(name, '/') && !elf_file_check(name, fault, cause))
        return NULL;
    return library_open_sound(name, RTLD_LAZY, fault, cause);
}

void *library_if_loaded(long space, const char *name)
{
    void *library = NULL;

    if (space == LIBRARY_OWN_NAMESPACE)
        library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
#ifdef __GLIBC__
    else
        library = dlmopen(space, name, RTLD_LAZY | RTLD_NOLOAD);
#endif
    if (!library)
        dlerror();
    return library;
}

char *library_absolute_path(const char *path)
{
    if (*path == '/')
        return text_copy(path);

    char *folder = os_path_resolve("."), *whole = NULL;
    if (folder)
        whole = text_join(folder, "/", path);
    free(folder);
    return whole;
}

/* The linker knows each library's device and inode, but compares those only for a name that it has
 * not seen. So the path gets a spelling that belongs to this file alone: a number in binary, with
 * "/." and "//." for digits. */
bool library_is_file(void *library, const char *path)
{
    char digits[3 * 32 + 2];
    struct text spelling = TEXT_IN(digits);
    struct stat status;

    if (stat(path, &status) != 0)
        return false;

    const uint64_t identity[] = {status.st_dev, status.st_ino};
    for (uint32_t rest = (uint32_t)text_hash(0, identity, sizeof identity); rest; rest /= 2) {
        if (rest % 2)
            text_add_char(&spelling, '/');
        text_add(&spelling, "/.");
    }

    const char *root = "";
    if (*path != '/')
        root = ".";
    text_add_char(&spelling, '/');

    char *name = text_join(root, text_string(&spelling), path);
    void *found = NULL;
    if (name)
        found = library_if_loaded(LIBRARY_OWN_NAMESPACE, name);
    if (found)
        dlclose(found);
    free(name);
    return found && found == library;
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

void *library_visible_symbol(const char *name)
{
    static _Atomic(void *) program;

    if (!program)
        program = dlopen(NULL, RTLD_LAZY);
    if (!program)
        return NULL;
    return look_up(program, name);
}
