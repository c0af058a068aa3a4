#include "pool.h"

#include "array.h"

#include <stdio.h>

static void *present(void *memory)
{
    if (!memory) {
        (void)fputs("clshim: memory ran short\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* The list keeps everything reachable, for the sake of leak checkers. */
void *keep(void *memory)
{
    static void **kept;
    static size_t count;

    kept = present(array_grow(kept, count, sizeof *kept));
    return kept[count++] = memory;
}

void *must(void *memory)
{
    return keep(present(memory));
}
