/* The shape of the hooks' entries, for C and for assembly. */
#pragma once

/* glibc has one more namespace, which is the host's. */
#define HOOKS_SPACES 15
#define HOOKS_ENTRY_SIZE 16
