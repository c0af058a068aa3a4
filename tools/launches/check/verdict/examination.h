/* Rehearses one launch in one layout, with zeros and with each poison, and judges what it sees. */
#pragma once

#include "launches/check/evidence/zones.h"
#include "launches/check/finding.h"

struct examination {
    enum fate fate;      /* of the run with zeros, or FATE_REFUSED if any run was */
    const char *refusal; /* why */
    bool has_overflowed; /* it wrote beyond a pad, so the worker is not to be trusted for long */
    struct finding_list findings;
};

/* Unless `file` is 0, keeps what the launch in that file leaves unset. The caller frees the
 * findings. */
struct examination examine(const struct subject *subject, struct layout layout, uint64_t file);

/* Releases the memory of all examinations so far. Tell the findings first: a driver may crash in
 * this, after a kernel has damaged it or over sub-buffers that overlap. */
void examinations_release(void);
