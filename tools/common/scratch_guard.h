/* Removes the scratch folder when the command ends in a way that runs no exit handlers. */
#pragma once

/* Call it once. On Linux that covers every signal; on Windows, Ctrl+C and a closed console. */
void scratch_guard(const char *folder);
