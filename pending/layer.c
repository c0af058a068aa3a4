#include "layer.h"

#include "layer_hooks.h"
#include "pending.h"
#include "state.h"

#include <string.h>

static struct api_table through_model;

static bool has_slot(const char *name)
{
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        if (strcmp(name, api_functions[slot].name) == 0)
            return true;
    }
    return false;
}

/* NULL if too many drivers have the function. */
static api_fn hook_for(struct layer_extension *extension, api_fn function)
{
    for (size_t i = 0; i < LAYER_MOST_DRIVERS; i++) {
        api_fn target = NULL;

        if (atomic_compare_exchange_strong(&extension->targets[i], &target, function) ||
            target == function)
            return extension->hooks[i];
    }
    return NULL;
}

static void *wrap(const char *name, void *function)
{
    if (!name || !function)
        return function;
    for (struct layer_extension *extension = layer_extensions; extension->name; extension++) {
        if (strcmp(name, extension->name) != 0)
            continue;

        api_fn hook = hook_for(extension, (api_fn)function);
        if (hook)
            return (void *)hook;
        pending_state.is_incomplete = true;
    }
    if (strstr(name, "Enqueue") && !has_slot(name))
        pending_doubt();
    return function;
}

static void *CL_API_CALL get_address(const char *name)
{
    return wrap(name, API_IN(pending_state.below, clGetExtensionFunctionAddress)(name));
}

static void *CL_API_CALL get_platform_address(cl_platform_id id, const char *name)
{
    return wrap(name,
                API_IN(pending_state.below, clGetExtensionFunctionAddressForPlatform)(id, name));
}

const struct api_table *pending_layer_start(const struct api_table *below, size_t count,
                                            struct api_table *hooks)
{
    struct api_table own = layer_hooks;

    pending_start(below);
    own.slot[API_clGetExtensionFunctionAddress] = (api_fn)get_address;
    own.slot[API_clGetExtensionFunctionAddressForPlatform] = (api_fn)get_platform_address;
    for (size_t slot = 0; slot < count && slot < API_SLOT_COUNT; slot++) {
        through_model.slot[slot] = below->slot[slot];
        if (own.slot[slot])
            through_model.slot[slot] = hooks->slot[slot] = own.slot[slot];
    }
    return &through_model;
}
