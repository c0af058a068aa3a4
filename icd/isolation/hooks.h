/* Takes over dlopen, dlclose, dlsym and dl_iterate_phdr for code in a driver's namespace, so that
 * each means there what it would in the host. Any thread may call them.
 *
 * The last two learn their caller's namespace from their return address. So each hook has an entry
 * in assembly, which can end with a jump to the real function. */
#pragma once

#include "hook_entries.h"

#include <link.h>
#include <stddef.h>

struct space;

/* What a stand-in gives for the function `name`, whose own address is `real`. */
void *hooks_replace(const char *name, void *real, size_t space);

/* Call it before any code runs in the space. */
void hooks_start(struct space *space);

/* For the assembly. The last two return 0 to go on to the real function. */
typedef int hooks_object_visitor(struct dl_phdr_info *object, size_t size, void *context);

void *hooks_open(const char *name, int flags, size_t space, const void *caller);
void *hooks_look_up(void *handle, const char *name, size_t space, const void *caller);
int hooks_visit_host(hooks_object_visitor *visit, void *context);
