/* clshim doctor with no argument: the loaders, drivers and layers that the user's programs get. */
#pragma once

void examine_system(void);
