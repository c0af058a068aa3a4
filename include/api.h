/* The OpenCL API as the loader sees it: the installed headers, what older ones lack, and the slots
 * of api.txt. Header sets name their function-pointer types differently, so these are our own. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_3_0_APIS

/* With these, cl_platform.h reads the compiler's intrinsics, which are 55,000 lines under mingw.
 * They give its vector types only further members, which we do not use. */
#pragma push_macro("__MMX__")
#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#undef __MMX__
#undef __SSE__
#undef __SSE2__
#include <CL/cl_platform.h>
#pragma pop_macro("__MMX__")
#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")

#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdbool.h>
#include <stdint.h>

typedef void (*api_fn)(void);

typedef void(CL_CALLBACK *api_context_notify_fn)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *api_context_destructor_fn)(cl_context, void *);
typedef void(CL_CALLBACK *api_program_notify_fn)(cl_program, void *);
typedef void(CL_CALLBACK *api_event_notify_fn)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *api_mem_notify_fn)(cl_mem, void *);
typedef void(CL_CALLBACK *api_svm_free_fn)(cl_command_queue, cl_uint, void **, void *);
typedef void(CL_CALLBACK *api_native_kernel_fn)(void *);

#include "api_slots.h"

/* Laid out as cl_icd_dispatch is. A driver's own table may be shorter. */
struct api_table {
    api_fn slot[API_SLOT_COUNT];
};

/* The function `name` of a table, with its own type. */
#define API_IN(table, name) ((api_##name)(table)->slot[API_##name])

/* How every handle begins. Only an ICD 2 driver's handles have `dispatch_data`. */
struct api_object {
    const struct api_table *dispatch;
    const struct api_table *dispatch_data;
};

struct api_function {
    int16_t version;       /* the one that brought it: 120 is OpenCL 1.2 */
    int16_t table_version; /* the first whose tables must reach its slot */
    bool is_extension;
    bool is_loaders;          /* the loader answers it, or decides for itself whom to ask */
    char name[API_NAME_SIZE]; /* not a pointer, which would have to be relocated */
};

extern const struct api_function api_functions[API_SLOT_COUNT];

/* cl_khr_icd 2.0 */
#define API_ICD2_TAG ((uintptr_t)0x4F50454E434C3331) /* 32-bit systems use the low half */
typedef void *(CL_API_CALL *api_icd2_address_fn)(cl_platform_id, const char *);
typedef cl_int(CL_API_CALL *api_icd2_set_data_fn)(cl_platform_id, void *);

static inline bool api_is_icd2(const struct api_table *table)
{
    return (uintptr_t)table->slot[API_clGetPlatformIDs] == API_ICD2_TAG;
}

/* cl_loader_info */
enum {
    API_LOADER_OCL_VERSION = 1,
    API_LOADER_VERSION,
    API_LOADER_NAME,
    API_LOADER_VENDOR,
};

/* cl_loader_layers 1.0.1 */
enum {
    API_LAYER_API_VERSION = 0x4240,
    API_LAYER_NAME = 0x4241,
    API_LAYER_VERSION_100 = 100,
};

/* clGetLayerInfo and clGetICDLoaderInfoOCLICD */
typedef cl_int(CL_API_CALL *api_info_fn)(cl_uint, size_t, void *, size_t *);
typedef cl_int(CL_API_CALL *api_layer_init_fn)(cl_uint, const struct api_table *, cl_uint *,
                                               const struct api_table **);
typedef cl_int(CL_API_CALL *api_layer_init_properties_fn)(cl_uint, const struct api_table *,
                                                          cl_uint *, const struct api_table **,
                                                          const cl_ulong *);
typedef cl_int(CL_API_CALL *api_layer_deinit_fn)(void);
