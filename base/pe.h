/* Reads a Windows program or DLL from the bytes of its file, trusting none of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pe {
    const unsigned char *data;
    size_t size;
    unsigned machine;
    unsigned bits;
    size_t directories, directory_count;
    size_t sections, section_count;
};

/* NULL, or what is wrong with the file. */
const char *pe_open(struct pe *pe, const void *data, size_t size);

/* The name of the DLL that is imported `index`th, or NULL past the last. */
const char *pe_import(const struct pe *pe, size_t index);

/* The `entry`th function imported from that DLL, "" if it is imported by number, or NULL. */
const char *pe_imported_name(const struct pe *pe, size_t index, size_t entry);

/* The same two for the DLLs that are loaded at their first use. */
const char *pe_delayed_import(const struct pe *pe, size_t index);
const char *pe_delayed_name(const struct pe *pe, size_t index, size_t entry);

/* The `index`th exported name, or NULL past the last. */
const char *pe_export(const struct pe *pe, size_t index);
