/* A layer that prints what happens to it. It intercepts clFinish. */
#include "api.h"
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct api_table *below;
static struct api_table own;
static bool stopped;

static void say(const char *event)
{
    printf("%s %s\n", config_text("name", "layer"), event);
    (void)fflush(stdout);
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    say(stopped ? "clFinish after deinit" : "clFinish");
    return API_IN(below, clFinish)(queue);
}

static void call_down(void)
{
    cl_platform_id platform;

    if (API_IN(below, clGetPlatformIDs)(1, &platform, NULL) == CL_SUCCESS)
        API_IN(below, clFinish)((cl_command_queue)platform);
}

static cl_int start(const char *way, cl_uint num_entries, const struct api_table *target,
                    cl_uint *num_entries_ret, const struct api_table **table)
{
    say(way);
    config_stage("init");
    below = target;
    if (config_number("lists", 0)) {
        cl_uint count = 0;

        API_IN(below, clGetPlatformIDs)(0, NULL, &count);
        say(count == 1 ? "saw 1" : "saw none");
    }
    if (config_number("copy_below", 0))
        own = *target;
    own.slot[API_clFinish] = (api_fn)finish;
    if (config_number("flush_is_finish", 0))
        own.slot[API_clFlush] = target->slot[API_clFinish];
    *num_entries_ret = (cl_uint)config_number("slots", (int)num_entries);
    *table = config_number("no_table", 0) ? NULL : &own;
    return config_number("status", CL_SUCCESS);
}

MOCK_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t size, void *value,
                                              size_t *size_ret)
{
    cl_uint version = (cl_uint)config_number("api", API_LAYER_VERSION_100);
    const char *title = config_text("title", NULL);

    if (name == API_LAYER_NAME && title && value && size > strlen(title)) {
        memcpy(value, title, strlen(title) + 1);
        return CL_SUCCESS;
    }
    if (name != API_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

#if defined(LAYER_old) || defined(LAYER_both)
MOCK_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const struct api_table *target,
                                           cl_uint *num_entries_ret, const struct api_table **table)
{
    if (config_number("call_down_at_exit", 0) && atexit(call_down) != 0)
        abort();
    return start("clInitLayer", num_entries, target, num_entries_ret, table);
}
#endif

#ifndef LAYER_old
MOCK_EXPORT cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                         const struct api_table *target,
                                                         cl_uint *num_entries_ret,
                                                         const struct api_table **table,
                                                         const cl_ulong *properties)
{
    if (properties && *properties)
        return CL_INVALID_PROPERTY;
    return start("clInitLayerWithProperties", num_entries, target, num_entries_ret, table);
}
#endif

#if defined(LAYER_new) || defined(LAYER_both)
MOCK_EXPORT cl_int CL_API_CALL clDeinitLayer(void)
{
    say("clDeinitLayer");
    if (config_number("call_down_at_exit", 0))
        call_down();
    stopped = true;
    return CL_SUCCESS;
}
#endif
