/* Runs the destructors of isolated drivers when any other driver's would run.
 *
 * At exit, glibc ends the other namespaces before the program's, so a destructor of the program
 * would find its driver gone. These two are the destructors of generated objects. */
#pragma once

/* For the first object of a driver's namespace, which is ended first. It takes the destructors of
 * every private library away from the linker. */
void destructors_put_off(void);

/* For an object in the host that stands where the driver would, and needs what it needs. */
void destructors_run(void);
