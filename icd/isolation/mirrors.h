/* Shows the private libraries of isolated drivers to dl_iterate_phdr in the host.
 *
 * That function keeps to its caller's namespace. An unwinder that relies on it, as conda's libgcc_s
 * does, would stop at a driver's first frame; and LeakSanitizer would take all that a driver holds
 * for leaked. So each private library gets a generated object in the host, whose spare program
 * headers describe that library's segments and its table of frames. */
#pragma once

/* Mirrors what is new. Call it from a constructor that dlopen runs, before the libraries' own. */
void mirrors_update(void);

/* Blanks the mirrors of what has been unloaded. Any thread may call it. */
void mirrors_prune(void);
