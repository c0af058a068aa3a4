#include "exports.h"

#include "report.h"
#include "roster.h"
#include "route.h"

#ifdef EXPORTS_IN_ASSEMBLY
static const uintptr_t gate_for_icd2 = GATE_ICD2;
#else
static const uintptr_t gate_for_icd2 = (uintptr_t)GATE_CLOSED;
#endif

bool exports_plain[API_SLOT_COUNT];
const void *const exports_pool_start = vendor_pool;
const void *const exports_pool_end = vendor_pool + VENDOR_POOL_SIZE;

void exports_open_gates(const struct api_table *head)
{
    size_t count;
    struct vendor **vendors = roster_list(&count);
    bool stubbed[API_SLOT_COUNT] = {false}, any_icd2 = false;

    memset(exports_plain, true, sizeof exports_plain);
    for (size_t i = 0; i < count; i++) {
        any_icd2 |= vendors[i]->is_icd2;
        for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
            stubbed[slot] |= vendors[i]->slots[slot] > VENDOR_SLOT_SUBSTITUTED;
            exports_plain[slot] &=
                vendors[i]->is_icd2 || vendors[i]->slots[slot] == VENDOR_SLOT_USABLE;
        }
    }
    for (size_t slot = 0; count && slot < API_SLOT_COUNT; slot++) {
        /* Only the checked path warns of a stub. */
        if (head->slot[slot] != route_table.slot[slot] ||
            (stubbed[slot] && report_wants(REPORT_WARN)))
            continue;
        if (any_icd2)
            exports_gates[slot] = gate_for_icd2;
        else if (exports_plain[slot])
            exports_gates[slot] = GATE_OPEN;
    }
}
