#include "own_binaries.h"

#include "below.h"
#include "heap.h"
#include "known.h"
#include "map.h"

/* It lasts as long as the process, which may use the binary at any time. */
struct origin {
    struct store_name binary;
    struct recipe *recipe;
};

static struct map origins;

/* A source that cannot be stored is of less use than its binary, which replays on its driver. */
static void note_origin(struct store_name binary, struct recipe *recipe)
{
    if (!recipe || recipe->refusal || map_get_name(&origins, binary.text))
        return;

    struct origin *origin = heap_get(sizeof *origin);
    if (!origin)
        return;
    origin->binary = binary;
    if (map_put_name(&origins, origin->binary.text, origin))
        origin->recipe = recipe_retain(recipe);
    else
        free(origin);
}

void own_binaries_note(cl_program program, const struct build *builds,
                       unsigned char *const *binaries, size_t count)
{
    api_clGetProgramInfo ask = BELOW(clGetProgramInfo);
    size_t *sizes = heap_zeroed(count + 1, sizeof *sizes);
    cl_device_id *devices = heap_zeroed(count + 1, sizeof(void *));

    if (!sizes || !devices ||
        ask(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) != CL_SUCCESS ||
        ask(program, CL_PROGRAM_DEVICES, count * sizeof(void *), devices, NULL) != CL_SUCCESS)
        count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sizes[i] || !binaries[i])
            continue;

        struct store_name name = store_name_of(STORE_DATA, binaries[i], sizes[i]);
        known_lock();
        note_origin(name, builds_recipe(builds, devices[i]));
        known_unlock();
    }
    free(sizes);
    free(devices);
}

struct build *own_binaries_find(cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                const unsigned char **binaries)
{
    struct build *builds = NULL;

    for (cl_uint i = 0; i < count; i++) {
        struct store_name name = store_name_of(STORE_DATA, binaries[i], sizes[i]);

        known_lock();

        const struct origin *origin = map_get_name(&origins, name.text);
        bool is_own = origin && builds_push(&builds, recipe_retain(origin->recipe), 1, &devices[i]);
        known_unlock();
        if (!is_own) {
            builds_release(builds);
            return NULL;
        }
    }
    return builds;
}
