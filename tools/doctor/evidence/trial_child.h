/* The doctor's child: clshim examine MODE [TRAITS LIBRARY]... It speaks probe/protocol.h.
 *
 *   driver    loads one, and runs a kernel on each of its devices
 *   watched   does the same, and tells which files it missed
 *   together  loads several, and lists their devices
 *   layer     starts one
 *   loader    lists the platforms of another loader
 *
 * And clshim examine program DESCRIPTOR ARGUMENT... is clshim run, with a watcher beside it. */
#pragma once

int command_examine(char **args);
