/* clshim: the command. */
#include "command/drivers/disable.h"
#include "command/drivers/list.h"
#include "command/help/help.h"
#include "command/install/install.h"
#include "command/report/report_command.h"
#include "command/run/run.h"
#include "common/console.h"
#include "common/disk.h"
#include "common/string_list.h"
#include "common/system.h"
#include "doctor/doctor.h"
#include "launches/check/command/check.h"
#include "launches/commands/commands.h"
#include "launches/worker/rerun.h"
#include "os_program.h"

#include <stdio.h>

/* A command for users also has a row in help/command_table.py. */
static const struct {
    const char *name;
    int (*run)(char **args);
} commands[] = {
    {"doctor", command_doctor},       {"list", command_list},       {"run", command_run},
    {"disable", command_disable},     {"enable", command_enable},   {"install", command_install},
    {"uninstall", command_uninstall}, {"examine", command_examine}, {"swap", disk_swap},
    {"report", command_report},       {"capture", command_capture}, {"replay", command_replay},
    {"compare", command_compare},     {"rerun", command_rerun},     {"check", command_check},
    {"rehearse", command_rehearse},
};

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* What follows the options may be a program, whose own --help is not ours. */
static bool asks_for_help(char **args)
{
    for (; *args && **args == '-' && strcmp(*args, "--") != 0; args++) {
        if (is_help(*args))
            return true;
    }
    return false;
}

static int run_command(int argc, char **argv)
{
    if (argc < 2)
        return usage_error("a command is needed");
    argv = os_program_arguments(argv);
    if (!list_matches("run, examine, rerun, rehearse", argv[1]))
        system_start();
    if (strcmp(argv[1], "help") == 0 && argv[2])
        return help_for(argv[2]);
    if (strcmp(argv[1], "help") == 0 || is_help(argv[1]))
        return help_overview();
    if (asks_for_help(argv + 2))
        return help_for(argv[1]);
    if (strcmp(argv[1], "--version") == 0)
        return puts("clshim " CLSHIM_VERSION) < 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argv + 2);
    }
    return usage_error(format("there is no command %s", argv[1]));
}

int main(int argc, char **argv)
{
    return finish_output(run_command(argc, argv));
}
