/* The doctor's report for people: the verdict, the problems, and then what a bug report needs. */
#pragma once

#include <stdbool.h>

/* Without `is_verbose`, remarks that need no action are only counted. */
void print_report(bool is_verbose);
