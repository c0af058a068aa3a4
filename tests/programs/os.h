/* The little that the mocks and test programs need from the system. It shares no code with
 * platform/, so that a fault there cannot hide itself. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* The program's arguments, as UTF-8 on Windows. */
char **os_arguments(char **argv);

/* These end the process if they fail. */
void *os_open(const char *library);
void *os_open_globally(const char *library);
void *os_symbol(void *library, const char *name);

void os_close(void *library);

/* Opens the file whose name is that of the calling library, with `suffix` added. */
FILE *os_open_beside(const char *suffix, const char *mode);

/* Zeroed memory that ends where an unreadable page begins. */
void *os_page_end(size_t size);
void *os_executable_memory(size_t size);
void os_make_unreadable(void *address);

/* Runs `work` on `count` threads that start together, and waits for them. */
void os_run_threads(int count, void (*work)(int index));
void os_kill_self(void);
void os_sleep_ms(int milliseconds);
