/* The sandboxes that the doctor knows, and how to get a GPU into each. */
#pragma once

enum sandbox {
    SANDBOX_NONE,
    SANDBOX_CONTAINER,
    SANDBOX_FLATPAK,
    SANDBOX_SNAP,
    SANDBOX_STEAM,
};

struct sandbox_facts {
    const char *code; /* for JSON; NULL where there is no sandbox */
    const char *name; /* in a sentence */
    const char *advice;
};

extern const struct sandbox_facts sandboxes_known[];
