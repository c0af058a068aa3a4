/* For `clshim run --profile`: outlives the program, to print the profile of each of its processes
 * that ended without printing its own. */
#pragma once

/* Call it with the command's own arguments, once the settings are in the environment. If no profile
 * is wanted, or an outer command keeps it, this does nothing.
 *
 * On Linux, where the command turns into the program, this runs the command again as a child and
 * ends as that one does. On Windows it returns, and the printing is done at exit. */
void profiled_run_begin(char **args);
