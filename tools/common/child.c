#include "child.h"

#include "console.h"

#include <stdlib.h>

struct child *child_start(const char *const *argv, const struct child_options *options)
{
    struct cause cause;
    struct child *child = child_try(argv, options, &cause);

    if (!child)
        exit(complain(EXIT_PROBLEMS, "cannot run %s: %s", argv[0], cause.text));
    return child;
}
