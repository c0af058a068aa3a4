/* The capture layer's exports. docs/comparing.md has its variables. */
#include "below.h"
#include "folder.h"
#include "objects.h"
#include "kernels.h"
#include "launches.h"
#include "launches/format/choice.h"
#include "os_process.h"
#include "os_thread.h"
#include "programs.h"
#include "waiting.h"

COMPILER_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value,
                                                  size_t *size_ret);
COMPILER_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint count, const struct api_table *below,
                                               cl_uint *count_ret, const struct api_table **table);

cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size_ret)
{
    static const cl_uint version = API_LAYER_VERSION_100;
    static const char title[] = STORE_KIND;
    size_t size = name == API_LAYER_NAME ? sizeof title : sizeof version;

    if ((name != API_LAYER_NAME && name != API_LAYER_API_VERSION) || (value && room < size))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, name == API_LAYER_NAME ? (const void *)title : &version, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

static struct {
    char *folder, *globs, *ranges, *limit;
} given;

static bool start(void)
{
    given.folder = os_variable(STORE_FOLDER_VARIABLE);
    given.globs = os_variable(STORE_KERNEL_VARIABLE);
    given.ranges = os_variable(STORE_LAUNCHES_VARIABLE);
    given.limit = os_variable(STORE_LIMIT_VARIABLE);

    const char *ranges = given.ranges ? given.ranges : "1-";
    uint64_t limit = choice_size(given.limit ? given.limit : CHOICE_USUAL_LIMIT);
    if (!given.folder || !choice_is_ranges(ranges) || !limit) {
        folder_complain("nothing is captured. Set " STORE_FOLDER_VARIABLE
                        " to a folder, and check ",
                        STORE_LAUNCHES_VARIABLE " and " STORE_LIMIT_VARIABLE);
        return false;
    }
    if (os_privilege() != OS_ORDINARY || !os_thread_data_start() ||
        !folder_open(given.folder, limit))
        return false;
    hooks_add_generated();
    hooks_add_memory();
    programs_add_hooks();
    kernels_add_hooks(given.globs ? given.globs : "*");
    waiting_add_hooks();
    launches_add_hooks(ranges);
    return true;
}

/* A second loader in the process would otherwise take the first one's table away. */
cl_int CL_API_CALL clInitLayer(cl_uint count, const struct api_table *below, cl_uint *count_ret,
                               const struct api_table **table)
{
    if (!below || !count_ret || !table || count <= API_clSetProgramSpecializationConstant ||
        below_table)
        return CL_INVALID_VALUE;
    below_table = below;
    if (!start())
        return CL_INVALID_OPERATION;
    *count_ret = count < API_SLOT_COUNT ? count : API_SLOT_COUNT;
    *table = &below_hooks;
    return CL_SUCCESS;
}
