/* Counts the launches, has those that are chosen captured, and lets the others through. */
#pragma once

/* `choice` is a value of --launches, and must last. */
void launches_add_hooks(const char *choice);

/* For a forked child, whose launches are numbered from 1. */
void launches_start_again(void);
