/* Reads the text files of /proc and /sys, which do not tell their sizes. Linux only. */
#pragma once

#include "common/string_list.h"

/* Afterwards `errno` is 0, unless the file cannot be read. */
struct strings kernel_file_pieces(const char *path, char separator);

/* What follows `key` on the first line that starts with it, without blanks or quotes; or "". */
const char *kernel_file_value(const char *path, const char *key);

/* The path of one of a process's files in /proc. 0 stands for this process. */
const char *kernel_file_of(unsigned long process, const char *name);

/* The words that follow a key, such as "Uid:", in a process's status. */
struct strings kernel_file_status(unsigned long process, const char *key);
