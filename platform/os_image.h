/* Tells which loaded program or library an address belongs to. */
#pragma once

#include "os_library.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A program or library in memory, and the part of it that holds some address. */
struct os_image {
    const void *id;
    const char *own_name; /* the name that it was linked under, or "" */
    const char *file;     /* for os_image_path */
    uintptr_t base;       /* for the system's own use */
    bool is_program;
    bool part_is_code;
    uintptr_t part_start, part_end;
};

/* False if the address or library lies in no image. The strings last as long as the image. */
bool os_image_at(const void *address, struct os_image *image);
bool os_image_of(struct os_library *library, struct os_image *image);

/* For the caller to free; NULL when memory is short. */
char *os_image_path(const struct os_image *image);

/* The same for the image that holds this code. */
char *os_own_image_path(void);

/* If this code is only a linker's jump to an imported function, that function; otherwise NULL. */
const void *os_import_behind(const void *code);

/* Whether the address lies in the image that holds this code. Fast. */
bool os_is_this_library(const void *address);

/* The exported name that stands for exactly this address, or NULL. Slow. */
const char *os_symbol_at(const void *address);
