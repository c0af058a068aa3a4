/* The library that clshim run preloads beside the loader.
 *
 * Its soname is libOpenCL.so, and it needs libOpenCL.so.1. So a program that opens the shorter name
 * gets it, whatever its RPATH, and finds our functions.
 *
 * A program that opens another loader by its full path gets that one. If a trace was asked for,
 * this says so when the program closes that loader or ends. */
#include "linux/image.h"
#include "origin.h"
#include "os_file.h"
#include "os_output.h"
#include "settings_value.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Without a use of the loader, the linker would drop the need for it. */
const api_clGetPlatformIDs clshim_alias = clGetPlatformIDs;

static bool needs_it(void *name, const struct os_image *image)
{
    const char *need;

    for (size_t i = 0; (need = image_need(image, i)); i++) {
        if (strcmp(need, name) == 0)
            return true;
    }
    return false;
}

/* A loader that is preloaded, or a renamed one that something is linked against, is mapped without
 * being used, unless it is the one that OpenCL's names are bound to. */
static bool is_passed_over(const struct os_image *loader)
{
    const char *preloaded = getenv("LD_PRELOAD");
    struct os_image bound;

    if (os_image_at((const void *)clshim_alias, &bound) && bound.id == loader->id)
        return false;
    if (preloaded && strstr(preloaded, loader->file))
        return true;
    return strchr(loader->own_name, '-') && image_visit_all(needs_it, (void *)loader->own_name);
}

static bool is_clshim(const char *path)
{
    struct cause cause;
    size_t size;
    char *data = os_file_read(path, ORIGIN_LARGEST_LOADER, &size, &cause);
    bool answer = data && text_holds(data, size, ORIGIN_OWN_MAKER);

    free(data);
    return answer;
}

static bool names_rival(void *line, const struct os_image *image)
{
    static const void *known_as_ours;

    if (!origin_is_loader_name(image->own_name) || os_is_this_library(image->id) ||
        image->id == known_as_ours || is_passed_over(image))
        return false;
    if (is_clshim(image->file)) {
        known_as_ours = image->id;
        return false;
    }
    text_add_escaped(line, image->file);
    return true;
}

static bool wants_trace(void)
{
    const char *value = getenv("CLSHIM_TRACE");
    long number = 0;

    return value && *value &&
           settings_value_parse(&settings_definitions[SETTING_TRACE], value, &number) && number;
}

static void tell_of_rival(void)
{
    static char line[PATH_MAX];
    static atomic_flag is_spoken_for = ATOMIC_FLAG_INIT;
    struct text text = TEXT_IN(line);
    struct cause cause;

    if (!wants_trace() || atomic_flag_test_and_set(&is_spoken_for))
        return;
    text_add(&text, "clshim: the program loaded ");
    if (!image_visit_all(names_rival, &text)) {
        atomic_flag_clear(&is_spoken_for);
        return;
    }
    text_add(&text, " by its path, so calls through that loader are not traced. "
                    "Have it open libOpenCL.so.1 by name, or use clshim install --app");
    text_end_line(&text);
    os_output_write(os_output_stderr(), line, text.length, &cause);
}

COMPILER_DESTRUCTOR static void at_exit(void)
{
    tell_of_rival();
}

COMPILER_EXPORT int dlclose(void *library)
{
    int (*next)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");

    tell_of_rival();
    return next(library);
}
