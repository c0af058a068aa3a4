/* What the command prints, and its exit status. Foreign text in a line is made harmless. */
#pragma once

#include "json_writer.h"
#include "report.h"

enum {
    EXIT_PROBLEMS = 1,
    EXIT_USAGE = 2,
};

/* A line to stdout; and one to stderr under the command's name, which returns `status`. */
void say(const char *pattern, ...) COMPILER_PRINTF(1, 2);
int complain(int status, const char *pattern, ...) COMPILER_PRINTF(2, 3);

/* Returns EXIT_USAGE. */
int usage_error(const char *message);

/* The status to exit with: a failure, with its message, if stdout did not take all it was given. */
int finish_output(int status);

/* A listener for the library's reports. */
void complain_of_report(const struct report *record);

/* Replaces the last line of stderr, if that is a terminal. "" clears it. */
void show_progress(const char *words);

/* What a build without jsmn and xxHash says when it is asked for what needs them. */
extern const char console_lacks_tools[];

/* Prints a finished JSON text, and frees it. Ends the command if memory ran short for it. */
void say_json(struct json_out *out);
