#include "variables.h"

#include "compiler.h"
#include "news.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool is_watching;

void variables_watch(void)
{
    is_watching = true;
}

/* A sanitizer calls this before its own string functions work. */
static COMPILER_UNCHECKED_READS char *look_up(const char *name)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = 0;

        while (name[length] && name[length] == (*entry)[length])
            length++;
        if (length && !name[length] && (*entry)[length] == '=')
            return *entry + length + 1;
    }
    return NULL;
}

COMPILER_EXPORT char *getenv(const char *name)
{
    if (is_watching)
        news_tell(PROBE_VARIABLE, name);
    return look_up(name);
}

/* The helper never runs with raised privileges. */
COMPILER_EXPORT char *secure_getenv(const char *name)
{
    return getenv(name);
}
