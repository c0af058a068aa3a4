/* Stands in for --run, which reads JSON, in a build without the library for that. */
#include "common/console.h"
#include "examine_program.h"

const char *examine_program(const struct program_request *request)
{
    (void)request;
    return console_lacks_tools;
}
