/* What the whole command needs to know of the system that it runs on. */
#pragma once

#include "cause.h"

#include <stdbool.h>
#include <stdio.h>

/* The name that programs ask for the loader by; a second one that some open it by, or NULL; and
 * whether the system's own files are PE. */
extern const char system_loader_name[];
extern const char *const system_loader_alias;
extern const bool system_uses_pe;

/* Where the loader may lie, from this program's folder: in a build or as installed. */
extern const char *const system_loader_places[2];

/* The same for the capture layer. */
extern const char *const system_capture_places[2];

/* Prepares the console for UTF-8, until the command ends. */
void system_start(void);

const char *system_own_path(void);

/* The file that running `name` would start, or NULL. */
const char *system_find_program(const char *name);

/* fopen, for a path in the library's encoding. */
FILE *system_open(const char *path, const char *mode);

/* A regular file's bytes, without reading them; NULL, with the cause, if it cannot be had. */
const char *system_map(const char *path, size_t limit, size_t *size, struct cause *cause);
void system_unmap(const char *data, size_t size);

/* Makes a private folder among the temporary files. Ends the command if that fails. */
const char *system_temporary_folder(void);

/* Removes a file, a link or an empty folder. */
bool system_remove(const char *path);
