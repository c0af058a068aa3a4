/* clshim: the command. */
#include "command/drivers/disable.h"
#include "command/drivers/list.h"
#include "command/install/install.h"
#include "command/report/report_command.h"
#include "command/run/run.h"
#include "common/console.h"
#include "common/disk.h"
#include "common/string_list.h"
#include "common/system.h"
#include "doctor/evidence/examine.h"
#include "doctor/rules/doctor.h"
#include "launches/commands/commands.h"
#include "launches/worker/rerun.h"
#include "os_program.h"

#include <stdio.h>

static const char usage[] =
    "usage: clshim COMMAND\n"
    "\n"
    "  doctor [--json]            say why OpenCL does not work, and how to fix it\n"
    "  doctor [--json] FILE       say which loader a program or library would get, and what it "
    "lacks\n"
    "  doctor [--json] --run -- PROGRAM [ARGUMENT...]\n"
    "                             run a program, and say what it saw and where it failed\n"
    "  doctor [--json] --pid N    say which loader, drivers and settings a process has\n"
    "  list                       list platforms and devices, as the settings name them\n"
    "  disable [--system] NAME    stop loading a driver\n"
    "  enable [--system] NAME     load it again\n"
    "  run [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "                             run a program with this loader in front of any other\n"
    "      --trace[=FILE]  --format text|json|chrome|summary  --filter LIST\n"
    "      --profile  --sync\n"
    "      --drivers LIST  --devices LIST  --isolate LIST  --fallback  --probe\n"
    "  report FILE...             print the summary and the profile of a JSON trace\n"
    "  compare --drivers A,B [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "                             name the first kernels whose results differ on driver B\n"
    "  capture --output DIR [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "                             save a program's launches; it also takes run's options\n"
    "      --kernel GLOB  --launches RANGE  --size-limit SIZE\n"
    "  replay [OPTION...] DIR     run saved launches again, and compare their results\n"
    "      --drivers LIST  --devices LIST  --ulps N  --relative X  --timeout SECONDS  --json\n"
    "  install [--dry-run] [--root DIR | --app DIR]\n"
    "                             make this the system's loader, or one program's\n"
    "  uninstall [--dry-run] [--root DIR | --app DIR]\n"
    "                             put back what was there\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 if all is well, 1 for problems, 2 for wrong usage; for run, the program's.\n"
    "\n"
    "Settings, in the environment or in a settings file:\n";

static const struct {
    const char *name;
    int (*run)(char **args);
} commands[] = {
    {"doctor", command_doctor},       {"list", command_list},       {"run", command_run},
    {"disable", command_disable},     {"enable", command_enable},   {"install", command_install},
    {"uninstall", command_uninstall}, {"examine", command_examine}, {"swap", disk_swap},
    {"report", command_report},       {"capture", command_capture}, {"replay", command_replay},
    {"compare", command_compare},     {"rerun", command_rerun},
};

static int help(void)
{
    static const char *const settings[][3] = {
#define SETTING(id, variable, kind, choices, flags, help) {variable, choices, help},
#include "settings.def"
#undef SETTING
    };

    printf("%s", usage);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (text_starts_with(settings[i][0], "CLSHIM_"))
            printf("  %s (%s)\n      %s\n", settings[i][0], settings[i][1], settings[i][2]);
    }
    return 0;
}

static bool asks_for_help(const char *word)
{
    return word && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0);
}

static int run_command(int argc, char **argv)
{
    if (argc < 2)
        return usage_error("a command is needed");
    argv = os_program_arguments(argv);
    if (!list_matches("run, examine, rerun", argv[1]))
        system_start();
    if (asks_for_help(argv[1]) || asks_for_help(argv[2]) || strcmp(argv[1], "help") == 0)
        return help();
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
