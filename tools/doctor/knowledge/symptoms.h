/* The words that drivers and the dynamic linker fail with, where they point to one remedy. */
#pragma once

/* NULL if nothing is known of these words. */
const char *symptoms_remedy(const char *words);
