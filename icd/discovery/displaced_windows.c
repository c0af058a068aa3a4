/* Every Windows loader reads the same registry, so none has drivers of its own to keep. */
#include "displaced.h"

void displaced_find(struct displaced *displaced, const char *named)
{
    (void)named;
    *displaced = (struct displaced){0};
}

void displaced_assume(const char *library, bool is_numbered)
{
    (void)library, (void)is_numbered;
}
