/* Captures the launches that are chosen, one at a time, and lets the others through. */
#pragma once

/* `ranges` must last. */
void launches_add_hooks(const char *ranges);
