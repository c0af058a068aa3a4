#include "probe/helper.h"
#include "watchers.h"

const bool watchers_exist = false;

void watchers_watch_trial(void)
{
    helper_finish();
}

void watchers_watch_program(int channel)
{
    (void)channel;
}

void watchers_set_handlers(void)
{
}
