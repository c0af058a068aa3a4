#include "remedy.h"

#include "common/files.h"
#include "common/system.h"

#include <stdbool.h>
#include <string.h>

const char *remedy_disable(const char *driver)
{
    const char *found = system_find_program("clshim");
    bool is_on_path = found && strcmp(real_path(found), system_own_path()) == 0;

    return format("%s disable %s%s", is_on_path ? "clshim" : remedy_quote(system_own_path()),
                  *driver == '-' ? "-- " : "", remedy_quote(driver));
}
