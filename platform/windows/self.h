/* The headers of a loaded image, and of the one that holds this code. */
#pragma once

#include "wide.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern const char __ImageBase[];

static inline const IMAGE_NT_HEADERS *self_headers_of(const void *base)
{
    return (const IMAGE_NT_HEADERS *)((const char *)base +
                                      ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
}
