/* Notes which libraries the drivers load, since a verdict holds only while those stay as they are.
 * For clshim-probe only. */
#pragma once

/* From now on, tells of them also if a driver crashes, exits or hangs. */
void libraries_watch(void);

/* Tells the path of each that has not been told yet. */
void libraries_tell(void);
