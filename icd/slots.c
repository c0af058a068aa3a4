#include "slots.h"

#include "report.h"

enum {
    /* Nearly every table in use ends just before this slot. */
    FIRST_DOUBTFUL_SLOT = API_clGetKernelSuggestedLocalWorkSize
};

static const enum vendor_slot state_for[] = {
    [ORIGIN_USABLE] = VENDOR_SLOT_USABLE,           [ORIGIN_UNSURE] = VENDOR_SLOT_USABLE,
    [ORIGIN_SUBSTITUTED] = VENDOR_SLOT_SUBSTITUTED, [ORIGIN_NULL] = VENDOR_SLOT_NULL,
    [ORIGIN_NOT_CODE] = VENDOR_SLOT_NOT_CODE,       [ORIGIN_LEADS_BACK] = VENDOR_SLOT_LEADS_BACK,
};

const char *slots_reason(enum vendor_slot state)
{
    static const char *const reasons[VENDOR_SLOT_STATES] = {
        [VENDOR_SLOT_USABLE] = "the slot was emptied after start-up",
        [VENDOR_SLOT_SUBSTITUTED] = "the slot is empty or leads back to the loader",
        [VENDOR_SLOT_NULL] = "the driver gives NULL for the function",
        [VENDOR_SLOT_PAST_END] = "the driver's table ends before the slot",
        [VENDOR_SLOT_NOT_CODE] = "the slot does not point to code",
        [VENDOR_SLOT_LEADS_BACK] = "the slot leads back to the loader",
        [VENDOR_SLOT_TOO_NEW] = "CLSHIM_STRICT is on and the function is newer than the driver",
    };

    return reasons[state];
}

size_t slots_readable(const struct api_table *table)
{
    return platform_readable(table, sizeof *table) / sizeof(api_fn);
}

COMPILER_UNCHECKED_READS api_fn slots_peek(const struct api_table *table, size_t slot)
{
    return ((const volatile api_fn *)table)[slot];
}

static bool has_matching_name(api_fn function, size_t slot)
{
    const char *symbol = platform_symbol_at((const void *)function);

    return symbol && strstr(symbol, api_functions[slot].name + strlen("cl"));
}

/* Some linkers map constants as executable, so in the doubtful slots that is not proof enough. */
static bool ends_table(enum origin_verdict verdict, api_fn function, size_t slot)
{
    if (verdict == ORIGIN_USABLE)
        return slot >= FIRST_DOUBTFUL_SLOT && !has_matching_name(function, slot);
    return verdict == ORIGIN_NOT_CODE || verdict == ORIGIN_UNSURE;
}

static void read_table(struct vendor *vendor, struct origin *origin)
{
    size_t slot;

    for (slot = 0; slot < vendor->readable_slots; slot++) {
        api_fn *function = &vendor->table.slot[slot];

        *function = slots_peek(vendor->dispatch, slot);

        enum origin_verdict verdict = origin_judge(origin, api_functions[slot].name, function);
        if (api_functions[slot].table_version > vendor->version &&
            ends_table(verdict, *function, slot))
            break;
        vendor->slots[slot] = (unsigned char)state_for[verdict];
    }
    for (; slot < API_SLOT_COUNT; slot++)
        vendor->slots[slot] = VENDOR_SLOT_PAST_END;
}

static void query_table(struct vendor *vendor, struct origin *origin,
                        api_icd2_address_fn address_of)
{
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        const char *name = api_functions[slot].name;
        api_fn *function = &vendor->table.slot[slot];

        *function = (api_fn)address_of(vendor->id, name);
        vendor->slots[slot] = (unsigned char)state_for[origin_judge(origin, name, function)];
    }
}

static void report_slots(const struct vendor *vendor, enum vendor_slot state)
{
    char names[API_SLOT_COUNT * 32];
    struct text text = TEXT_IN(names);

    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        if (vendor->slots[slot] == state && !api_functions[slot].is_loaders)
            text_add_format(&text, "%s%s", text.length ? " " : "", api_functions[slot].name);
    }
    if (text.length)
        report(state == VENDOR_SLOT_SUBSTITUTED ? REPORT_SUBSTITUTED : REPORT_STUBBED,
               vendor->driver->tag, slots_reason(state), text_string(&text));
}

void slots_judge(struct vendor *vendor, struct origin *origin, api_icd2_address_fn address_of,
                 api_clGetPlatformInfo info, bool strict)
{
    if (address_of)
        query_table(vendor, origin, address_of);
    else
        read_table(vendor, origin);

    if (vendor->slots[API_clGetPlatformInfo] > VENDOR_SLOT_SUBSTITUTED) {
        vendor->slots[API_clGetPlatformInfo] = VENDOR_SLOT_SUBSTITUTED;
        vendor->table.slot[API_clGetPlatformInfo] = (api_fn)info;
    }
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        if (strict && api_functions[slot].version > vendor->version)
            vendor->slots[slot] = VENDOR_SLOT_TOO_NEW;
        if (vendor->slots[slot] > VENDOR_SLOT_SUBSTITUTED)
            vendor->table.slot[slot] = vendor_stubs.slot[slot];
    }
    if (report_wants(REPORT_INFO)) {
        for (int state = VENDOR_SLOT_SUBSTITUTED; state < VENDOR_SLOT_STATES; state++)
            report_slots(vendor, (enum vendor_slot)state);
    }
}
