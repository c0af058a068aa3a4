/* clshim report: the summary and the profile of a JSON trace. */
#pragma once

int command_report(char **args);
