#include "device_choice.h"

#include "devices.h"
#include "heap.h"
#include "map.h"
#include "probe/probe.h"
#include "roster.h"
#include "slots.h"
#include "subject.h"

#include <stdlib.h>

struct device {
    cl_device_id id;
    cl_device_type type;
    size_t rank;
};

/* What a program may see of one platform. */
struct view {
    api_clGetDeviceIDs drivers_own;
    size_t rank;
    cl_uint count;
    struct device devices[];
};

/* By platform. It is filled in during start-up, and only read afterwards. */
static struct map views;

enum {
    NAMES_SHOWN = 2047
};

struct named_device {
    const char *driver;
    size_t platform_index, index;
    struct seen_device seen;
};

/* A name without wildcards matches any part of the device's, since those are long. */
static bool answers_to(const char *pattern, const void *context)
{
    static const struct {
        const char *word;
        cl_device_type type;
    } types[] = {{"gpu", CL_DEVICE_TYPE_GPU},
                 {"cpu", CL_DEVICE_TYPE_CPU},
                 {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}};
    const struct named_device *device = context;
    char buffer[512];
    struct text text = TEXT_IN(buffer);

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_equal_any_case(pattern, types[i].word))
            return (device->seen.type & types[i].type) != 0;
    }
    if (text_equal_any_case(pattern, "custom") && device->seen.type & CL_DEVICE_TYPE_CUSTOM)
        return true;
    if (text_equal_any_case(pattern, device->driver))
        return true;
    if (selection_is_number(pattern)) {
        text_add_format(&text, "%zu:%zu", device->platform_index, device->index);
        return text_matches(pattern, text_string(&text));
    }
    if (strpbrk(pattern, "*?"))
        return text_matches(pattern, device->seen.name);
    text_add_format(&text, "*%s*", pattern);
    return text_matches(text_string(&text), device->seen.name);
}

static void insert(struct view *view, struct device device)
{
    cl_uint at = view->count++;

    for (; at && view->devices[at - 1].rank > device.rank; at--)
        view->devices[at] = view->devices[at - 1];
    view->devices[at] = device;
    view->rank = view->devices[0].rank;
}

static struct selection_result judge(struct device_choice *choice,
                                     const struct named_device *device)
{
    return selection_judge(&choice->selection, answers_to, device);
}

static void note_name(struct device_choice *choice, const struct named_device *device)
{
    if (!choice->names.data)
        return;
    if (choice->names.length)
        text_add(&choice->names, ", ");
    text_add_format(&choice->names, "%zu:%zu %s", device->platform_index, device->index,
                    device->seen.name);
}

static struct view *make_view(const struct icd_platform *platform, size_t platform_index,
                              struct device_choice *choice)
{
    api_clGetDeviceInfo ask = PLATFORM_CALL(platform, clGetDeviceInfo);
    cl_uint count;
    cl_device_id *ids = devices_list(platform, &count);
    struct view *view = heap_zeroed(1, sizeof *view + count * sizeof view->devices[0]);

    for (cl_uint i = 0; view && i < count; i++) {
        struct named_device device = {
            .driver = platform->driver->name, .platform_index = platform_index, .index = i};

        ask(ids[i], CL_DEVICE_TYPE, sizeof device.seen.type, &device.seen.type, NULL);
        ask(ids[i], CL_DEVICE_NAME, sizeof device.seen.name - 1, device.seen.name, NULL);
        note_name(choice, &device);

        struct selection_result result = judge(choice, &device);
        if (result.is_in)
            insert(view,
                   (struct device){.id = ids[i], .type = device.seen.type, .rank = result.rank});
        else
            report(REPORT_EXCLUDED, platform->driver->source, device.seen.name, "CLSHIM_DEVICES");
    }
    if (!view)
        report(REPORT_NO_MEMORY, platform->driver->source, platform->driver->library, NULL);
    free(ids);
    return view;
}

/* The user's first choice. The specification allows a custom device only where there is no other.
 */
static cl_uint default_index(const struct view *view)
{
    for (cl_uint i = 0; i < view->count; i++) {
        if (!(view->devices[i].type & CL_DEVICE_TYPE_CUSTOM))
            return i;
    }
    return 0;
}

static bool is_of_type(const struct view *view, cl_uint index, cl_device_type type)
{
    cl_device_type own = view->devices[index].type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;

    if (type == CL_DEVICE_TYPE_ALL || own & type)
        return true;
    return type & CL_DEVICE_TYPE_DEFAULT && index == default_index(view);
}

static cl_int CL_API_CALL get_device_ids(cl_platform_id id, cl_device_type type,
                                         cl_uint num_entries, cl_device_id *devices,
                                         cl_uint *num_devices)
{
    const struct icd_platform *platform = roster_find(id);
    cl_uint found = 0;

    if (!platform)
        return CL_INVALID_PLATFORM;
    if ((devices && !num_entries) || (!devices && !num_devices))
        return CL_INVALID_VALUE;

    /* The driver says whether the type is valid. */
    const struct view *view = map_get(&views, platform);
    cl_int status = view->drivers_own(id, type, 0, NULL, &(cl_uint){0});
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
        return status;
    for (cl_uint i = 0; i < view->count; i++) {
        if (!is_of_type(view, i, type))
            continue;
        if (devices && found < num_entries)
            devices[found] = view->devices[i].id;
        found++;
    }
    if (num_devices)
        *num_devices = found;
    if (!found)
        return CL_DEVICE_NOT_FOUND;
    return CL_SUCCESS;
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties,
                                                       cl_device_type type,
                                                       api_context_notify_fn notify,
                                                       void *user_data, cl_int *errcode_ret)
{
    const struct icd_platform *platform = roster_find(subject_of_properties(properties).handle);
    const struct view *view = map_get(&views, platform);
    cl_device_id *devices = NULL;
    cl_int status = CL_INVALID_PLATFORM;
    cl_context context = NULL;
    cl_uint count = 0;

    if (view) {
        devices = heap_zeroed((size_t)view->count + 1, sizeof(cl_device_id));
        status = CL_OUT_OF_HOST_MEMORY;
    }
    if (devices)
        status = get_device_ids(platform->id, type, view->count + 1, devices, &count);
    if (devices && status == CL_SUCCESS)
        context = PLATFORM_CALL(platform, clCreateContext)(properties, count, devices, notify,
                                                           user_data, &status);
    if (errcode_ret)
        *errcode_ret = status;
    free(devices);
    return context;
}

static void wrap(struct icd_platform *platform, enum api_slot slot, api_fn function)
{
    platform->table.slot[slot] = function;
    platform->slots[slot] = SLOT_WRAPPED;
}

static size_t rank_of(const struct icd_platform *platform)
{
    const struct view *view = map_get(&views, platform);

    if (!view || !view->count)
        return SIZE_MAX;
    return view->rank;
}

/* An insertion sort, since ties must keep their order. */
static void order_platforms(struct icd_platform **platforms, size_t count)
{
    size_t visible = 0;

    for (size_t i = 0; i < count; i++) {
        struct icd_platform *platform = platforms[i];
        size_t at = i;

        for (; at && rank_of(platforms[at - 1]) > rank_of(platform); at--)
            platforms[at] = platforms[at - 1];
        platforms[at] = platform;
        visible += rank_of(platform) != SIZE_MAX;
    }
    roster_shorten(visible);
}

/* A name that the probe had to escape cannot be judged, and so counts as wanted. */
static bool wants_any(struct device_choice *choice, const struct candidate *candidate)
{
    const struct survey *survey = &candidate->survey;
    size_t named = choice->names.length;
    bool is_wanted = !survey->count;

    for (size_t i = 0; i < survey->count; i++) {
        const struct seen_platform *platform = &survey->platforms[i];

        for (size_t k = 0; k < platform->device_count; k++) {
            struct named_device device = {.driver = candidate->name,
                                          .platform_index = platform->index,
                                          .index = k,
                                          .seen = platform->devices[k]};

            note_name(choice, &device);
            is_wanted |= judge(choice, &device).is_in || strstr(device.seen.name, "\\x");
        }
    }
    /* Its devices are named again when it has been loaded. */
    if (is_wanted)
        choice->names.length = named;
    return is_wanted;
}

void device_choice_begin(struct device_choice *choice, const char *wanted, struct candidates *list)
{
    *choice = (struct device_choice){0};
    if (!wanted)
        return;
    selection_parse(&choice->selection, wanted);
    choice->is_on = true;
    choice->names = (struct text){.data = heap_get(NAMES_SHOWN + 1), .capacity = NAMES_SHOWN};
    for (size_t i = 0; i < list->count;) {
        if (list->items[i].is_displaced || wants_any(choice, &list->items[i])) {
            i++;
            continue;
        }
        report_format(REPORT_EXCLUDED, list->items[i].source, list->items[i].library,
                      "CLSHIM_DEVICES%s", probe_cache_note());
        candidates_remove(list, i);
        choice->goes_by_forecast = true;
    }
}

static void apply_to(struct device_choice *choice, struct icd_platform *platform, size_t index)
{
    if (choice->goes_by_forecast && platform->is_surveyed)
        index = platform->forecast_index;
    report(REPORT_ASKING, platform->driver->source, platform->driver->library, "devices");
    roster_enter(platform->driver);

    struct view *view = make_view(platform, index, choice);
    platform->is_scanned = true;
    roster_enter(NULL);
    if (!view || !map_put(&views, platform, view)) {
        free(view);
        return;
    }
    view->drivers_own = PLATFORM_CALL(platform, clGetDeviceIDs);
    wrap(platform, API_clGetDeviceIDs, (api_fn)get_device_ids);
    wrap(platform, API_clCreateContextFromType, (api_fn)create_context_from_type);
}

static void report_unused(struct device_choice *choice)
{
    const char *names = "";

    if (choice->names.data && choice->goes_by_forecast)
        text_add(&choice->names, probe_cache_note());
    if (choice->names.data)
        names = text_string(&choice->names);
    selection_report_unused(&choice->selection, REPORT_PATTERN_UNUSED, "CLSHIM_DEVICES", names);
}

void device_choice_apply(struct device_choice *choice)
{
    size_t count;
    struct icd_platform **platforms = roster_list(&count);

    if (!choice->is_on)
        return;
    for (size_t i = 0; i < count; i++)
        apply_to(choice, platforms[i], i);
    order_platforms(platforms, count);
    report_unused(choice);
    selection_free(&choice->selection);
    free(choice->names.data);
}
