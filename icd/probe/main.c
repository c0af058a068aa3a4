/* clshim-probe LOADER [TRAITS DRIVER]...: loads the drivers as a program would, so that it is this
 * process that crashes or hangs. */
#include "helper.h"
#include "libraries.h"
#include "os_program.h"
#include "variables.h"

int main(int argc, char **argv)
{
    if (argc < 3) {
        os_program_say("The OpenCL loader runs this program when CLSHIM_PROBE is on.\n");
        return 2;
    }
    argv = os_program_arguments(argv);
    helper_begin(argv[1]);
    report_listen(REPORT_INFO, helper_tell_report);

    struct candidates list = helper_read_drivers(argv + 2);
    variables_watch();
    libraries_watch();
    helper_try_together(&list);
    libraries_tell();
    helper_finish();
}
