/* Stands in for --run, which reads JSON, in a build without the library for that. */
#include "common/console.h"
#include "examine_program.h"

const char *doctor_program(char **argv, bool keeps_stdout)
{
    (void)argv, (void)keeps_stdout;
    return console_lacks_tools;
}
