#include "displaced.h"

#include "linux/elf_file.h"
#include "linux/image.h"
#include "linux/search.h"
#include "origin.h"
#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "text.h"

#include <dlfcn.h>
#include <stdlib.h>

#define LOADER "libOpenCL.so.1"
#define ALIAS "libOpenCL.so" /* the library that clshim run preloads for that name */
#define VENDORS "/OpenCL/vendors"

static const char *assumed;
static bool is_assumed_numbered;

struct hunt {
    struct displaced *displaced;
    char *self; /* this library's real path */
    bool has_passed_self;
};

/* The string that holds VENDORS, which conda rewrites when it installs the file. */
static char *folder_in(const char *data, size_t size)
{
    const char *start = text_find(data, size, VENDORS, strlen(VENDORS));

    if (!start)
        return NULL;
    while (start > data && (unsigned char)start[-1] >= ' ')
        start--;
    start = strchr(start, '/');

    size_t length = strlen(start);
    return text_copy_bytes(start, length - (start[length - 1] == '/'));
}

/* Returns whether the file is an OpenCL library. Of those, a build of clshim has no ways to follow.
 * One that is too large to be a loader is not read. */
static bool learn_from(struct displaced *displaced, const char *path)
{
    struct cause cause;
    size_t size;
    char *data = os_file_read(path, ORIGIN_LARGEST_LOADER, &size, &cause);
    char *folder = NULL;

    if (data)
        folder = folder_in(data, size);

    bool is_loader = folder != NULL;
    if (is_loader && !text_holds(data, size, ORIGIN_OWN_MAKER))
        displaced->path = text_copy(path);
    if (displaced->path) {
        displaced->folder = folder;
        displaced->orders_by_devices = text_holds(data, size, "OCL_ICD_PLATFORM_SORT");
        displaced->reads_wheel = text_holds(data, size, "PYOPENCL_HOME");
        displaced->looks_beside = text_holds(data, size, "$ORIGIN");
    } else {
        free(folder);
    }
    free(data);
    if (!is_loader && elf_file_defines(path, "clGetPlatformIDs"))
        displaced->driver = text_copy(path);
    return is_loader || displaced->driver;
}

static bool learn_from_backup(struct displaced *displaced, const char *real_path)
{
    char *name = text_join(DISPLACED_PREFIX, os_path_name(real_path), DISPLACED_SUFFIX);
    if (!name)
        return false;

    char *backup = os_path_beside(real_path, name);
    bool is_loader = backup && learn_from(displaced, backup);
    free(backup);
    free(name);
    return is_loader;
}

/* This library is passed over once, since clshim run puts it on LD_LIBRARY_PATH. If it comes up
 * again, the program would have had it anyway. */
static bool consider(void *context, const char *path)
{
    struct hunt *hunt = context;
    bool is_over = false;

    if (!elf_file_fits(path))
        return false;

    char *real_path = os_path_resolve(path);
    if (real_path && strcmp(real_path, hunt->self) == 0) {
        is_over = hunt->has_passed_self;
        hunt->has_passed_self = true;
    } else if (real_path) {
        is_over =
            learn_from_backup(hunt->displaced, real_path) || learn_from(hunt->displaced, real_path);
    }
    free(real_path);
    return is_over;
}

static bool note_other_loader(void *file, const struct os_image *image)
{
    if (os_is_this_library(image->id) || !origin_is_loader_name(image->own_name) ||
        strcmp(image->own_name, ALIAS) == 0)
        return false;
    *(char **)file = text_copy(image->file);
    return true;
}

/* A wheel's renamed copy and a preloaded loader are mapped beside this one. So is a driver that the
 * program is linked against under a name of its own, such as libmali.so.1. */
static bool consider_mapped(struct hunt *hunt)
{
    const void *next = dlsym(RTLD_NEXT, "clGetPlatformIDs");
    struct os_image image;
    char *file = NULL;

    if (!next)
        dlerror();
    if (!image_visit_all(note_other_loader, &file) && next && os_image_at(next, &image))
        file = text_copy(image.file);

    bool is_over = file && consider(hunt, file);
    free(file);
    return is_over;
}

/* The first file that is linked against a loader. */
struct user {
    char *file; /* NULL for the program itself */
    bool is_found, needs_alias;
};

static bool note_user(void *context, const struct os_image *image)
{
    struct user *user = context;
    const char *need;

    if (origin_is_loader_name(image->own_name))
        return false;
    for (size_t i = 0; (need = image_need(image, i)); i++) {
        if (origin_is_loader_name(need)) {
            if (!image->is_program)
                user->file = text_copy(image->file);
            user->is_found = true;
            user->needs_alias = strcmp(need, ALIAS) == 0;
            return true;
        }
    }
    return false;
}

/* As the dynamic linker would for that file. If there is none, the program opened the loader
 * itself, by either name. */
static void search_for_user(struct hunt *hunt)
{
    struct os_stamp_memo memo = {0};
    struct user user = {0};

    image_visit_all(note_user, &user);

    const char *file = "";
    if (user.file)
        file = user.file;
    if (!user.needs_alias)
        search_library(LOADER, file, &memo, consider, hunt);
    if (!hunt->displaced->path && !hunt->displaced->driver &&
        (user.needs_alias || !user.is_found)) {
        hunt->has_passed_self = false;
        search_library(ALIAS, file, &memo, consider, hunt);
    }
    free(memo.data);
    free(user.file);
}

static bool is_preloaded(const char *file)
{
    char *preloaded = os_variable("LD_PRELOAD");
    bool is_listed = preloaded && strstr(preloaded, file);

    free(preloaded);
    return is_listed;
}

/* For the caller to free; NULL if there is no such file. */
static char *file_beside(const char *real_path, const char *name)
{
    char *path = os_path_beside(real_path, name);

    if (path && os_file_kind(path) == OS_FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

static bool lies_beside(const char *real_path, const char *name)
{
    char *path = file_beside(real_path, name);
    bool is_there = path != NULL;

    free(path);
    return is_there;
}

static void hunt_if_in_front(struct hunt *hunt, const char *own_file)
{
    bool is_in_front = lies_beside(hunt->self, DISPLACED_RECORD) ||
                       lies_beside(hunt->self, DISPLACED_MARK) || is_preloaded(own_file);

    if (is_in_front && !learn_from_backup(hunt->displaced, hunt->self) && !consider_mapped(hunt))
        search_for_user(hunt);
}

/* Where `library` is a clshim that was installed for the whole system, in front of a driver. */
static void take_registration(struct displaced *displaced, const char *library)
{
    if (!displaced->path && !displaced->driver)
        displaced->driver = file_beside(library, DISPLACED_REGISTRATION);
}

static void learn_from_named(struct displaced *displaced, const char *library, bool is_numbered)
{
    if (!learn_from_backup(displaced, library))
        learn_from(displaced, library);
    take_registration(displaced, library);
    displaced->is_numbered = is_numbered;
}

static void search_process(struct displaced *displaced)
{
    struct hunt hunt = {.displaced = displaced};
    struct os_image self;

    if (!os_image_at((const void *)displaced_find, &self) || self.is_program)
        return;
    hunt.self = os_path_resolve(self.file);
    if (!hunt.self)
        return;
    if (os_privilege() == OS_ORDINARY)
        hunt_if_in_front(&hunt, self.file);
    take_registration(displaced, hunt.self);
    free(hunt.self);
}

void displaced_assume(const char *library, bool is_numbered)
{
    assumed = library;
    is_assumed_numbered = is_numbered;
}

void displaced_find(struct displaced *displaced, const char *named)
{
    *displaced = (struct displaced){0};
    if (named)
        learn_from_named(displaced, named, true);
    else if (assumed)
        learn_from_named(displaced, assumed, is_assumed_numbered);
    else
        search_process(displaced);
}
