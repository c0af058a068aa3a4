/* What glibc and musl offer beyond os_library.h. None of these leaves a message for dlerror. */
#pragma once

#include "os_library.h"

/* The link namespace of this library itself, whatever its number is. */
#define LIBRARY_OWN_NAMESPACE 0

/* As os_library_open, for a file that elf_file.h has found sound. `binding` is RTLD_LAZY or
 * RTLD_NOW. Before glibc 2.31 a failed attempt can leave a library half loaded, and a second one
 * then crashes. So only try once. */
struct os_library *library_open_sound(const char *name, int binding, enum os_load_fault *fault,
                                      struct cause *cause);

/* Takes dlerror's message. Returns false, as cause_set does. */
bool library_explain_failure(struct cause *cause);

/* What opening `name` in a namespace would give without loading anything, for the caller to
 * dlclose; or NULL. A path counts as the file that it named when it was first opened. */
void *library_if_loaded(long space, const char *name);

/* Whether a library of our own namespace was loaded from the very file that `path` names now. */
bool library_is_file(void *library, const char *path);

/* `path` from the root, with its links left as they are; for the caller to free, or NULL. */
char *library_absolute_path(const char *path);

/* What the program and the libraries that are visible to all offer by this name, or NULL. */
void *library_visible_symbol(const char *name);
