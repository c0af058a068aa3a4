#include "queries.h"

#include "address.h"
#include "call.h"
#include "checks/checks.h"
#include "checks/profile.h"
#include "checks/timed_commands.h"
#include "events/filter.h"
#include "events/setup.h"
#include "events/targets.h"
#include "events/track.h"
#include "extension_wrappers.h"
#include "formats/formats.h"
#include "os_process.h"
#include "pending.h"

/* In trace_functions, or else TRACE_FUNCTION_COUNT. */
static size_t index_of(const char *name)
{
    size_t index = API_SLOT_COUNT;

    while (index < TRACE_FUNCTION_COUNT && strcmp(name, trace_functions[index].name) != 0)
        index++;
    return index;
}

static void *wrap(size_t index, struct address address)
{
    if (!address.function || !address.asked || index == TRACE_FUNCTION_COUNT)
        return address.function;
    if (!trace_filter.shows_function[index] && !track_needs(&trace_functions[index]) &&
        !checks_following[index])
        return address.function;

    struct target target = {.platform = address.asked, .function = (api_fn)address.function};
    struct os_errors errors = os_errors_save();
    bool is_known = targets_remember(index, target);
    os_errors_restore(errors);
    if (!is_known)
        return address.function;
    return (void *)extension_wrappers[index - API_SLOT_COUNT];
}

static bool may_make_objects(const char *name)
{
    return strstr(name, "Create") || strstr(name, "Enqueue") || strstr(name, "Import");
}

static void note_untraced(struct trace_event *event, const char *name)
{
    if (!event->thread || !event->is_shown || trace_filter.wants_only_errors)
        return;

    struct os_errors errors = os_errors_save();
    event->thread = thread_enter();
    if (event->thread) {
        formats_note(event, "untraced", "calls of %s go straight to the driver, and are not seen",
                     name);
        thread_leave(event->thread);
    }
    os_errors_restore(errors);
}

static void begin(struct trace_call *call, enum api_slot slot, uint64_t *args,
                  const struct icd_platform *first)
{
    if (!first) {
        call_begin(call, slot, args, NULL);
        return;
    }
    call_begin(call, slot, args, first->id);

    /* The loader asks in another way if the driver lacks this very query. */
    call->event.served = TRACE_SERVED_DRIVER;
}

static void *end(struct trace_call *call, const char *name, struct address address)
{
    const struct icd_platform *first = call->event.platform;
    size_t index = index_of(name);
    void *function = wrap(index, address);
    bool is_other_driver = address.asked && (!first || address.asked->driver != first->driver);
    bool is_wanted = index == TRACE_FUNCTION_COUNT || trace_filter.shows_function[index];

    if (call->event.thread && is_other_driver)
        call_credit(call, address.asked);
    call_end(call, (uintptr_t)function);
    if (!function || os_is_this_library(function))
        return function;
    if (may_make_objects(name))
        objects_doubt();
    if (strstr(name, "Enqueue"))
        pending_doubt();
    if (is_wanted)
        note_untraced(&call->event, name);
    return function;
}

/* clGetProfileCLSHIM, which docs/tracing.md describes. */
static cl_int CL_API_CALL get_profile(size_t room, char *out, size_t *size_ret)
{
    struct trace_thread *thread = thread_enter();

    if (!thread)
        return CL_OUT_OF_HOST_MEMORY;
    thread_now_ns(thread);
    timed_collect_all(thread);

    size_t size = profile_as_json(out, room);
    thread_leave(thread);
    if (size_ret)
        *size_ret = size;
    if (!size)
        return CL_OUT_OF_RESOURCES;
    if (out && room < size)
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

void *CL_API_CALL trace_clGetExtensionFunctionAddress(const char *name)
{
    const enum api_slot slot = API_clGetExtensionFunctionAddress;
    uint64_t args[] = {(uintptr_t)name};
    struct trace_call call;

    if (address_is_loaders(name)) {
        void *own = ((api_clGetExtensionFunctionAddress)call_begin(&call, slot, args, NULL))(name);

        call_end(&call, (uintptr_t)own);
        return own;
    }
    if (trace_setup.profiles && strcmp(name, "clGetProfileCLSHIM") == 0)
        return (void *)get_profile;
    begin(&call, slot, args, address_first_by_suffix(name));
    return end(&call, name, address_by_suffix(name));
}

void *CL_API_CALL trace_clGetExtensionFunctionAddressForPlatform(cl_platform_id id,
                                                                 const char *name)
{
    const enum api_slot slot = API_clGetExtensionFunctionAddressForPlatform;
    uint64_t args[] = {(uintptr_t)id, (uintptr_t)name};
    struct trace_call call;

    if (address_is_loaders(name)) {
        api_fn below = call_begin(&call, slot, args, NULL);
        void *own = ((api_clGetExtensionFunctionAddressForPlatform)below)(id, name);

        call_end(&call, (uintptr_t)own);
        return own;
    }
    begin(&call, slot, args, address_platform_asked(id));
    return end(&call, name, address_for_platform(id, name));
}
