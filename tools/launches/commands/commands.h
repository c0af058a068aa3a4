/* clshim capture, replay and compare. */
#pragma once

int command_capture(char **args);
int command_replay(char **args);
int command_compare(char **args);
