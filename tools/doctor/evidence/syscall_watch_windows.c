#include "probe/helper.h"
#include "syscall_watch.h"

void watch_from_here(void)
{
    helper_finish();
}

void watch_set_handlers(void)
{
}
