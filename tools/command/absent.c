/* Stands in for the commands that read JSON or hash, in a build without their libraries. */
#include "command/report/report_command.h"
#include "common/console.h"
#include "launches/check/command/check.h"
#include "launches/commands/commands.h"
#include "launches/worker/rerun.h"

static int refuse(char **args)
{
    (void)args;
    return complain(EXIT_PROBLEMS, "%s", console_lacks_tools);
}

int command_report(char **args)
{
    return refuse(args);
}

int command_capture(char **args)
{
    return refuse(args);
}

int command_replay(char **args)
{
    return refuse(args);
}

int command_compare(char **args)
{
    return refuse(args);
}

int command_rerun(char **args)
{
    return refuse(args);
}

int command_check(char **args)
{
    return refuse(args);
}

int command_rehearse(char **args)
{
    return refuse(args);
}
