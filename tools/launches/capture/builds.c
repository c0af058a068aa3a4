#include "builds.h"

#include "heap.h"

struct build {
    unsigned references;
    struct build *older;
    struct recipe *recipe;
    cl_uint count;
    cl_device_id devices[];
};

bool builds_push(struct build **list, struct recipe *recipe, cl_uint count,
                 const cl_device_id *devices)
{
    if (!recipe)
        return false;
    if (!devices)
        count = 0;

    struct build *build = heap_get(sizeof *build + count * sizeof(void *));
    if (!build) {
        recipe_release(recipe);
        return false;
    }
    *build = (struct build){.references = 1, .older = *list, .recipe = recipe, .count = count};
    for (cl_uint i = 0; i < count; i++)
        build->devices[i] = devices[i];
    *list = build;
    return true;
}

static bool is_for(const struct build *build, cl_device_id device)
{
    for (cl_uint i = 0; i < build->count; i++) {
        if (build->devices[i] == device)
            return true;
    }
    return !build->count;
}

static bool hides(const struct build *build, const struct build *older)
{
    for (cl_uint i = 0; i < older->count; i++) {
        if (!is_for(build, older->devices[i]))
            return false;
    }
    return older->count || !build->count;
}

static void drop_first(struct build **list)
{
    struct build *first = *list;

    *list = first->older;
    if (first->references == 1)
        first->older = NULL;
    else
        builds_retain(first->older);
    builds_release(first);
}

void builds_settle(struct build **list, bool took_effect)
{
    struct build *newest = *list;

    if (!took_effect) {
        drop_first(list);
        return;
    }
    while (newest->older && hides(newest, newest->older))
        drop_first(&newest->older);
}

struct recipe *builds_recipe(const struct build *list, cl_device_id device)
{
    for (; list; list = list->older) {
        if (!device || is_for(list, device))
            return list->recipe;
    }
    return NULL;
}

struct build *builds_retain(struct build *list)
{
    if (list)
        list->references++;
    return list;
}

void builds_release(struct build *list)
{
    while (list && --list->references == 0) {
        struct build *older = list->older;

        recipe_release(list->recipe);
        free(list);
        list = older;
    }
}
