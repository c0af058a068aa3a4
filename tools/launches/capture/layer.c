/* The capture layer's exports. docs/capturing.md has its variables. */
#include "layer.h"
#include "below.h"
#include "extensions.h"
#include "folder.h"
#include "generated_hooks.h"
#include "kernels.h"
#include "launches.h"
#include "launches/format/choice.h"
#include "objects.h"
#include "os_process.h"
#include "programs.h"
#include "stand_ins.h"
#include "unfinished.h"

COMPILER_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value,
                                                  size_t *size_ret);
COMPILER_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint count, const struct api_table *below,
                                               cl_uint *count_ret, const struct api_table **table);

static cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size_ret)
{
    static const cl_uint version = API_LAYER_VERSION_100;

    if (name == API_LAYER_NAME)
        return answer(STORE_KIND, sizeof STORE_KIND, room, value, size_ret);
    if (name == API_LAYER_API_VERSION)
        return answer(&version, sizeof version, room, value, size_ret);
    return CL_INVALID_VALUE;
}

static struct {
    const char *folder, *kernels, *launches, *limit;
} given;

static const char *variable_or(const char *name, const char *usual)
{
    const char *value = os_variable(name);

    if (!value)
        return usual;
    return value;
}

static bool open_folder(void)
{
    given.folder = os_variable(STORE_FOLDER_VARIABLE);
    given.kernels = variable_or(STORE_KERNEL_VARIABLE, "*");
    given.launches = variable_or(STORE_LAUNCHES_VARIABLE, "1-");
    given.limit = variable_or(STORE_LIMIT_VARIABLE, CHOICE_USUAL_LIMIT);

    uint64_t limit = choice_size(given.limit);
    if (!given.folder || !choice_is_launches(given.launches) || !limit) {
        folder_complain("nothing is captured. Set %s to a folder, and check %s and %s",
                        STORE_FOLDER_VARIABLE, STORE_LAUNCHES_VARIABLE, STORE_LIMIT_VARIABLE);
        return false;
    }
    return os_privilege() == OS_ORDINARY && folder_open(given.folder, limit);
}

/* No thread holds either lock while it waits for anything but the disk. */
static void before_fork(void)
{
    unfinished_before_fork();
    known_lock();
}

static void after_fork_in_parent(void)
{
    known_unlock();
    unfinished_after_fork(false);
}

static void after_fork_in_child(void)
{
    launches_start_again();
    known_unlock();
    unfinished_after_fork(true);
}

static void add_hooks(const struct api_table *below, cl_uint count)
{
    below_table = pending_layer_start(below, count, &below_hooks);
    generated_hooks_add();
    objects_add_hooks();
    programs_add_hooks();
    kernels_add_hooks(given.kernels);
    extensions_add_hooks();
    stand_ins_add_hooks();
    unfinished_add_hooks(below);
    launches_add_hooks(given.launches);
    os_at_fork(before_fork, after_fork_in_parent);
    os_at_fork_in_child(after_fork_in_child);
}

/* A second loader in the process would otherwise take the first one's table away. */
cl_int CL_API_CALL clInitLayer(cl_uint count, const struct api_table *below, cl_uint *count_ret,
                               const struct api_table **table)
{
    if (!below || !count_ret || !table || count <= API_clSetProgramSpecializationConstant ||
        below_table)
        return CL_INVALID_VALUE;
    below_table = below;
    if (!open_folder())
        return CL_INVALID_OPERATION;
    if (count > API_SLOT_COUNT)
        count = API_SLOT_COUNT;
    add_hooks(below, count);
    *count_ret = count;
    *table = &below_hooks;
    return CL_SUCCESS;
}
