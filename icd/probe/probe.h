/* CLSHIM_PROBE: tries drivers in a helper process, so that one that crashes or hangs can be left
 * out. A library that is built without it has absent.c in the place of the rest of this folder. */
#pragma once

#include "discovery/candidates.h"
#include "settings.h"

struct probe_options {
    const char *loader;  /* the path of the loader library, or NULL from within it */
    unsigned timeout_ms; /* 0 for the default */
    const char *share;   /* CLSHIM_ISOLATE_SHARE, on which the verdicts depend; may be NULL */
    bool hides_devices;  /* drivers will be left out by their surveys, which must then be recent */
};

/* Takes the drivers that fail out of the list, and reports each. The others get their survey, and a
 * wish to be isolated if they need that. */
void probe_drivers(struct candidates *list, const struct probe_options *options);

/* For the library, if the settings ask for it: the same, with each platform's index forecast, and
 * without the drivers that offer none. Where they are silent, only a driver that was added to the
 * program's own can be left out, and none is tried unless there is such a driver. */
void probe_if_wanted(const struct settings *settings, struct candidates *list);

/* Words to end a message that rests on the last verdicts: "" unless they came from the cache. */
const char *probe_cache_note(void);

/* Beside the library's real file or, as installed on POSIX, in a folder of its own there. For the
 * caller to free; NULL if the library's path cannot be followed. */
char *probe_find_helper(const char *library);
