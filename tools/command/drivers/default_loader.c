#include "default_loader.h"

#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "discovery/displaced.h"
#include "os_file.h"
#include "os_process.h"
#include "os_program.h"
#include "settings_value.h"
#include "text.h"

/* The first file under `top` that fits one of the patterns, or NULL. */
static const char *first_under(const char *top, const char *patterns)
{
    struct strings list = strings_split(patterns, " ");

    for (size_t i = 0; i < list.count; i++) {
        struct strings paths = paths_matching(format("%s/%s", top, list.items[i]));

        if (paths.count)
            return paths.items[0];
    }
    return NULL;
}

/* A wheel of pyopencl brings a loader of its own, in any environment. */
static const char *wheels_loader_in(const char *top)
{
    const char *package =
        first_under(top, "lib/python3*/site-packages/pyopencl Lib/site-packages/pyopencl");

    if (!package)
        return NULL;
    return first_under(package, ".libs/libOpenCL-* ../pyopencl.libs/*OpenCL-*");
}

static const char *loader_in(const char *top)
{
    const char *wheels = wheels_loader_in(top);

    if (wheels)
        return real_path(wheels);
    return first_under(top, "lib/libOpenCL.so.1 Library/bin/OpenCL.dll");
}

static struct environment environment_in(const char *variable, const char *kind)
{
    const char *path = keep(os_variable(variable));

    if (!path || os_file_kind(path) != OS_FILE_FOLDER)
        return (struct environment){0};
    return (struct environment){.kind = kind, .path = path, .loader = loader_in(path)};
}

/* A virtual environment may be active within a conda one. It counts first, unless only the other
 * has a loader. */
const struct environment *default_loader_environment(void)
{
    static struct environment environment;

    if (environment.kind)
        return &environment;
    environment = environment_in("VIRTUAL_ENV", "virtual");
    if (environment.loader)
        return &environment;

    struct environment conda = environment_in("CONDA_PREFIX", "conda");
    if (conda.loader || !environment.kind)
        environment = conda;
    return &environment;
}

static const char *found_by_linker(const char *name)
{
    struct places places = lookup_library(name, NULL);
    struct binary library;

    for (size_t i = 0; i < places.count; i++) {
        if (!binary_open(&library, places.items[i].path) && binary_fits(&library, own_binary()))
            return library.path;
    }
    return NULL;
}

/* NULL if there is none. Phones have only the shorter name. */
static const char *find_default(void)
{
    const char *path = default_loader_environment()->loader;

    if (!path)
        path = found_by_linker(system_loader_name);
    if (!path && system_loader_alias)
        path = found_by_linker(system_loader_alias);
    return path;
}

const char *default_loader_foreign(void)
{
    const char *path = find_default();
    struct binary library;

    if (!path || binary_open(&library, path) || library.is_clshim)
        return NULL;
    return path;
}

/* pyopencl sets this variable when it is imported, for the loader in its .libs or pyopencl.libs. */
static void set_wheels_home(const char *loader)
{
    const char *folder = folder_of(loader);
    const char *above = folder_of(folder);

    if (text_ends_with(folder, "pyopencl/.libs"))
        os_program_set("PYOPENCL_HOME", above);
    else if (text_ends_with(folder, "pyopencl.libs"))
        os_program_set("PYOPENCL_HOME", format("%s/pyopencl", above));
}

void default_loader_adopt_file(const char *loader)
{
    set_wheels_home(loader);
    displaced_assume(real_path(loader), false);
}

void default_loader_adopt(void)
{
    const char *loader = find_default();

    if (!loader)
        return;
    set_wheels_home(loader);
    displaced_assume(real_path(loader), true);
}

/* Without a default loader, the command has the drivers that its own library has by itself. */
void default_loader_pass_on(void)
{
    const char *variable = settings_definitions[SETTING_IN_PLACE_OF].variable;
    const char *loader = find_default();

    default_loader_adopt();
    if (!loader)
        loader = own_loader();
    if (loader && !keep(os_variable(variable)))
        os_program_set(variable, real_path(loader));
}
