/* Stands in for the probe in a library that is built without it. */
#include "probe.h"

void probe_if_wanted(const struct settings *settings, struct candidates *list)
{
    static const enum setting_id own[] = {SETTING_PROBE, SETTING_PROBE_TIMEOUT};

    (void)list;
    settings_report_absent(settings, own, COUNT_OF(own), "the probe");
}

const char *probe_cache_note(void)
{
    return "";
}
