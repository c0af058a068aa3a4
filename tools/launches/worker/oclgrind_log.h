/* Oclgrind says in a log what a kernel does wrong. */
#pragma once

#include <stdbool.h>

/* Sends that log to the scratch folder. Call it before the drivers are loaded. */
void oclgrind_log_start(void);

/* Whether the log has grown since the last call. Its first new lines are printed. */
bool oclgrind_log_has_news(void);
