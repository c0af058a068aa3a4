/* clshim check: names the kernels that touch memory which is not their own. docs/checking.md has
 * the method.
 *
 * The command has a worker rehearse each captured launch. In the worker, evidence/ runs a kernel
 * and says what it saw, and verdict/ chooses the runs and judges them. report/ words the findings.
 */
#pragma once

int command_check(char **args);

/* The worker, which only the command starts. */
int command_rehearse(char **args);
