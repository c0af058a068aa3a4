#include "usual.h"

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
static const char *loader_in(const char *top)
{
    const char *packages =
        first_under(top, "lib/python3*/site-packages/pyopencl Lib/site-packages/pyopencl");
    const char *wheels =
        packages ? first_under(packages, ".libs/libOpenCL-* ../pyopencl.libs/*OpenCL-*") : NULL;
    const char *own = first_under(top, "lib/libOpenCL.so.1 Library/bin/OpenCL.dll");

    return wheels ? real_path(wheels) : own;
}

const struct environment *usual_environment(void)
{
    static const char *const kinds[][2] = {{"VIRTUAL_ENV", "virtual"}, {"CONDA_PREFIX", "conda"}};
    static struct environment environment;

    for (size_t i = 0; i < COUNT_OF(kinds) && !environment.loader; i++) {
        const char *path = keep(os_variable(kinds[i][0]));
        const char *loader = path ? loader_in(path) : NULL;

        if (path && os_file_kind(path) == OS_FILE_FOLDER && (loader || !environment.kind))
            environment = (struct environment){.kind = kinds[i][1], .path = path, .loader = loader};
    }
    return &environment;
}

/* pyopencl sets this variable when it is imported, for the loader in its .libs or pyopencl.libs. */
void usual_include_private(const char *loader)
{
    const char *folder = folder_of(loader), *above = folder_of(folder);

    if (text_ends_with(folder, "pyopencl/.libs"))
        os_program_set("PYOPENCL_HOME", above);
    else if (text_ends_with(folder, "pyopencl.libs"))
        os_program_set("PYOPENCL_HOME", format("%s/pyopencl", above));
    displaced_assume(real_path(loader), true);
}

void usual_include_library(void)
{
    struct places places = lookup_library(system_loader_name, NULL);
    struct binary library;

    if (usual_environment()->loader) {
        usual_include_private(usual_environment()->loader);
        return;
    }
    for (size_t i = 0; i < places.count; i++) {
        if (!binary_open(&library, places.items[i].path) && binary_fits(&library, own_binary())) {
            displaced_assume(real_path(library.path), false);
            return;
        }
    }
}
