#include "adoption.h"

/* Windows has no documented way to read another process's variables. */
struct adoption adoption_take_on(unsigned long id)
{
    struct adoption adoption = {0};

    (void)id;
    strings_add(&adoption.left_out, "user");
    strings_add(&adoption.left_out, "variables");
    return adoption;
}
