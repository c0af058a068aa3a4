/* Makes a real driver look older. `real` names it; `slots` and `null` empty parts of its table, and
 * `version` replaces what its platform reports. */
#include "api.h"
#include "config.h"
#include "os.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static api_clGetPlatformInfo real_info;

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                        void *value, size_t *size_ret)
{
    const char *version = config_text("version", NULL);

    if (name != CL_PLATFORM_VERSION || !version)
        return real_info(platform, name, room, value, size_ret);
    if (value && room > strlen(version))
        memcpy(value, version, strlen(version) + 1);
    if (size_ret)
        *size_ret = strlen(version) + 1;
    return CL_SUCCESS;
}

static void cut(struct api_table *table)
{
    uintptr_t start = (uintptr_t)table & ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
    const size_t real_slots = API_clGetKernelSuggestedLocalWorkSize;

    if (mprotect((void *)start, (uintptr_t)&table->slot[real_slots] - start,
                 PROT_READ | PROT_WRITE) != 0)
        abort();
    for (size_t slot = 0; slot < real_slots; slot++) {
        if (slot >= (size_t)config_number("slots", API_SLOT_COUNT) ||
            config_lists("null", api_functions[slot].name))
            table->slot[slot] = NULL;
    }
    real_info = API_IN(table, clGetPlatformInfo);
    table->slot[API_clGetPlatformInfo] = (api_fn)platform_info;
}

MOCK_EXPORT cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries,
                                                      cl_platform_id *platforms,
                                                      cl_uint *num_platforms)
{
    api_clGetExtensionFunctionAddress address_of = (api_clGetExtensionFunctionAddress)os_symbol(
        os_open(config_text("real", "")), "clGetExtensionFunctionAddress");
    cl_int status = ((api_clGetPlatformIDs)address_of("clIcdGetPlatformIDsKHR"))(
        num_entries, platforms, num_platforms);

    if (status == CL_SUCCESS && platforms && !real_info)
        cut((struct api_table *)((struct api_object *)platforms[0])->dispatch);
    return status;
}
