#include "device_limits.h"

#include "launches/format/directives.h"

#include <stdlib.h>

enum {
    MOST_FORMATS = 512,
    MOST_NAMES = 256,
};

static const char *lack(const char *pattern, ...) COMPILER_PRINTF(1, 2);

static const char *lack(const char *pattern, ...)
{
    static char words[256];
    struct text text = TEXT_IN(words);
    va_list args;

    va_start(args, pattern);
    text_add_vformat(&text, pattern, args);
    va_end(args);
    return text_string(&text);
}

/* Returns the size of the answer, which is 0 if there is none. */
static size_t ask(cl_device_info query, void *answer, size_t room)
{
    size_t size = 0;

    if (CL(clGetDeviceInfo)(replay_device.id, query, room, answer, &size) != CL_SUCCESS)
        return 0;
    return size;
}

/* For an answer of any width. 0 if there is none. */
static uint64_t ask_number(cl_device_info query)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } answer = {.wide = 0};

    if (ask(query, &answer, sizeof answer) == sizeof answer.narrow)
        return answer.narrow;
    return answer.wide;
}

/* A limit that the driver does not state is none. */
static const char *beyond(const char *what, uint64_t needed, uint64_t limit)
{
    if (!limit || needed <= limit)
        return NULL;
    return lack("it needs %llu %s, and the limit here is %llu", (unsigned long long)needed, what,
                (unsigned long long)limit);
}

static uint64_t group_size(const struct launch *launch)
{
    uint64_t size = 1;

    for (unsigned i = 0; launch->has_local && i < launch->dimensions; i++)
        size *= launch->local[i];
    return size;
}

static const char *check_group(const struct launch *launch)
{
    static const char *const sides[] = {"work-items across a group", "work-items down a group",
                                        "work-items in the depth of a group"};
    size_t limits[16] = {0};
    const char *words = beyond("work-items in a group", group_size(launch),
                               ask_number(CL_DEVICE_MAX_WORK_GROUP_SIZE));

    ask(CL_DEVICE_MAX_WORK_ITEM_SIZES, limits, sizeof limits);
    for (unsigned i = 0; launch->has_local && i < COUNT_OF(sides) && !words; i++)
        words = beyond(sides[i], launch->local[i], limits[i]);
    return words;
}

static const char *check_image_size(const struct memory *image)
{
    cl_device_info limits[] = {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                               CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    const char *words = NULL;

    if (image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        limits[0] = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
    if (image->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        limits[1] = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
    if (image->image_type == CL_MEM_OBJECT_IMAGE3D) {
        limits[0] = CL_DEVICE_IMAGE3D_MAX_WIDTH;
        limits[1] = CL_DEVICE_IMAGE3D_MAX_HEIGHT;
        limits[2] = CL_DEVICE_IMAGE3D_MAX_DEPTH;
    }
    for (size_t i = 0; i < COUNT_OF(limits) && !words; i++)
        words = beyond("pixels along a side of an image", image->region[i], ask_number(limits[i]));
    return words;
}

static const char *check_image(const struct memory *image)
{
    if (!ask_number(CL_DEVICE_IMAGE_SUPPORT))
        return "it needs images, which this device lacks";
    return check_image_size(image);
}

static const char *check_local_arguments(const struct launch *launch)
{
    uint64_t needed = 0;

    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].kind == ARGUMENT_EMPTY)
            needed += launch->arguments[i].size;
    }
    return beyond("bytes of local memory", needed, ask_number(CL_DEVICE_LOCAL_MEM_SIZE));
}

const char *device_limits_before_build(const struct launch *launch)
{
    const char *words = check_group(launch);
    char versions[1024] = "";

    if (!words)
        words = check_local_arguments(launch);
    for (size_t i = 0; i < launch->memory_count && !words; i++) {
        words = beyond("bytes in one piece of memory", launch->memory[i].size,
                       ask_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
        if (!words && launch->memory[i].kind == MEMORY_IMAGE)
            words = check_image(&launch->memory[i]);
    }
    ask(CL_DEVICE_IL_VERSION, versions, sizeof versions - 1);
    if (!words && launch_has_unit(launch, UNIT_IL) && !*versions)
        return "its program is in SPIR-V, which this device does not take";
    return words;
}

static bool lists_name(cl_device_info query, struct span name)
{
    static cl_name_version names[MOST_NAMES];
    size_t count = ask(query, names, sizeof names) / sizeof *names;

    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        if (strncmp(names[i].name, name.start, name.length) == 0 && !names[i].name[name.length])
            return true;
    }
    return false;
}

/* For an extension, or a feature of OpenCL C. */
static bool has_feature(struct span name)
{
    static char extensions[64 * 1024];

    if (name.length < CL_NAME_VERSION_MAX_NAME_SIZE &&
        lists_name(CL_DEVICE_OPENCL_C_FEATURES, name))
        return true;
    if (!ask(CL_DEVICE_EXTENSIONS, extensions, sizeof extensions - 1))
        return false;
    for (const char *at = extensions; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");

        if (length == name.length && memcmp(at, name.start, length) == 0)
            return true;
        at += length;
    }
    return false;
}

/* The feature that a word in a compiler's error is, or belongs to. The length is 0 for none. */
static struct span feature_of(struct span word)
{
    static const char *const features[][2] = {
        {"cl_khr_", NULL},
        {"cl_ext_", NULL},
        {"cl_intel_", NULL},
        {"cl_amd_", NULL},
        {"cl_nv_", NULL},
        {"cl_arm_", NULL},
        {"__opencl_c_", NULL},
        {"double", "cl_khr_fp64"},
        {"convert_double", "cl_khr_fp64"},
        {"half", "cl_khr_fp16"},
        {"convert_half", "cl_khr_fp16"},
        {"atom_", "cl_khr_int64_base_atomics"},
        {"sub_group_", "cl_khr_subgroups"},
        {"get_sub_group_", "cl_khr_subgroups"},
        {"intel_sub_group_", "cl_intel_subgroups"},
        {"work_group_reduce_", "__opencl_c_work_group_collective_functions"},
        {"work_group_scan_", "__opencl_c_work_group_collective_functions"},
        {"work_group_broadcast", "__opencl_c_work_group_collective_functions"},
    };

    for (size_t i = 0; i < COUNT_OF(features); i++) {
        const char *start = features[i][0], *feature = features[i][1];
        const size_t length = strlen(start);

        if (!text_starts_with(word.start, start))
            continue;
        if (!feature)
            return word;
        if (start[length - 1] == '_' ||
            length + strspn(word.start + length, "123468") == word.length)
            return (struct span){feature, strlen(feature)};
    }
    return (struct span){0};
}

/* Only the first error counts, since later ones may follow from it. What comes before the word
 * "error" is a file's name. */
static const char *check_first_error(const char *errors)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *at = strstr(errors, "error");

    if (!at)
        at = strstr(errors, "fatal");
    while (at && *at && *at != '\n') {
        const struct span word = {at, strspn(at, letters)};
        const struct span feature = feature_of(word);

        if (feature.length && !has_feature(feature))
            return lack("it needs %.*s, which this device lacks", (int)feature.length,
                        feature.start);
        at += word.length;
        if (!word.length)
            at++;
    }
    return NULL;
}

/* `version` is like "2.0". OpenCL 3.0 lists its versions, of which 2.0 need not be one. */
static const char *check_language(const char *version)
{
    static cl_name_version versions[MOST_NAMES];
    const size_t count =
        ask(CL_DEVICE_OPENCL_C_ALL_VERSIONS, versions, sizeof versions) / sizeof *versions;
    char stated[128] = "", *rest;
    const unsigned long major = strtoul(version, &rest, 10);

    if (*rest != '.' || !ask(CL_DEVICE_OPENCL_C_VERSION, stated, sizeof stated - 1) ||
        !text_starts_with(stated, "OpenCL C "))
        return NULL;
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        if (CL_VERSION_MAJOR(versions[i].version) == major &&
            CL_VERSION_MINOR(versions[i].version) == strtoul(rest + 1, NULL, 10))
            return NULL;
    }
    if (strncmp(version, stated + strlen("OpenCL C "), 3) <= 0)
        return NULL;
    return lack("it needs OpenCL C %.3s, and this device has %.12s", version, stated);
}

static const char *check_options(const char *options)
{
    static const char language[] = "-cl-std=CL", nvidias[] = "cl_nv_compiler_options";
    struct span option, folder;
    const char *words = NULL;

    while (!words && directives_next_option(&options, &option, &folder)) {
        if (text_starts_with(option.start, language))
            words = check_language(option.start + strlen(language));
        if (text_starts_with(option.start, "-cl-nv-") &&
            !has_feature((struct span){nvidias, strlen(nvidias)}))
            words = lack("it needs %s, which this device lacks", nvidias);
    }
    return words;
}

/* NVIDIA's compiler says "uses too much shared data (0x10000 bytes, 0xc000 max)". */
static const char *check_nvidias_local_memory(const char *errors)
{
    static const char start[] = "too much shared data (";
    const char *at = strstr(errors, start);

    if (!at)
        return NULL;

    uint64_t needed = strtoull(at + strlen(start), NULL, 0);
    return beyond("bytes of local memory", needed, ask_number(CL_DEVICE_LOCAL_MEM_SIZE));
}

const char *device_limits_after_failed_build(const struct launch *launch, const char *errors)
{
    const char *words = check_first_error(errors);

    if (!words)
        words = check_nvidias_local_memory(errors);
    for (size_t i = 0; i < launch->unit_count && !words; i++)
        words = check_options(launch->units[i].options);
    return words;
}

const char *device_limits_of_kernel(const struct kernel_run *run)
{
    cl_ulong needed = 0;

    CL(clGetKernelWorkGroupInfo)
    (run->kernel, replay_device.id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed, NULL);
    return beyond("bytes of local memory", needed, ask_number(CL_DEVICE_LOCAL_MEM_SIZE));
}

static const char *check_format(const struct memory *image)
{
    static cl_image_format formats[MOST_FORMATS];
    cl_mem_flags flags = image->flags;
    cl_uint count = 0;

    if (!flags)
        flags = CL_MEM_READ_WRITE;
    if (CL(clGetSupportedImageFormats)(replay_device.context, flags, image->image_type,
                                       MOST_FORMATS, formats, &count) != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count && i < MOST_FORMATS; i++) {
        if (formats[i].image_channel_order == image->channel_order &&
            formats[i].image_channel_data_type == image->channel_type)
            return NULL;
    }
    return lack("it needs images of channel order 0x%X and type 0x%X, which this device lacks",
                (unsigned)image->channel_order, (unsigned)image->channel_type);
}

static const char *check_argument(const struct kernel_run *run, cl_uint index)
{
    const struct argument *argument = &run->launch->arguments[index];
    const uint64_t alignment = ask_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    cl_kernel_arg_address_qualifier space = 0;

    if (argument->kind == ARGUMENT_BYTES)
        return beyond("bytes of arguments", argument->size,
                      ask_number(CL_DEVICE_MAX_PARAMETER_SIZE));
    if (argument->kind != ARGUMENT_MEMORY)
        return NULL;
    if (run->launch->memory[argument->memory].kind == MEMORY_IMAGE)
        return check_format(&run->launch->memory[argument->memory]);
    if (alignment && argument->offset % alignment && !run->memory[argument->memory].svm)
        return lack(
            "it needs a part of a buffer from byte %zu, and here a part starts at a multiple "
            "of %llu",
            argument->offset, (unsigned long long)alignment);
    CL(clGetKernelArgInfo)
    (run->kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return NULL;
    return beyond("bytes of constant memory", argument->size,
                  ask_number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE));
}

static const char *check_uniform(const struct launch *launch)
{
    for (unsigned i = 0; launch->has_local && i < launch->dimensions; i++) {
        if (launch->local[i] && launch->global[i] % launch->local[i] &&
            !ask_number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT))
            return lack("it needs uneven groups, of %zu in %zu work-items, which this device lacks",
                        launch->local[i], launch->global[i]);
    }
    return NULL;
}

const char *device_limits_after_refusal(const struct kernel_run *run)
{
    const char *words = device_limits_of_kernel(run);
    size_t limit = 0;

    for (cl_uint i = 0; i < run->launch->argument_count && !words; i++)
        words = check_argument(run, i);
    if (!words)
        words = check_uniform(run->launch);
    if (words || !run->is_refused)
        return words;
    CL(clGetKernelWorkGroupInfo)
    (run->kernel, replay_device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    return beyond("work-items in a group of this kernel", group_size(run->launch), limit);
}
