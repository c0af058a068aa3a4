/* Compares two captures of one program, launch by launch, up to their first difference. */
#pragma once

#include "replays.h"

/* `replay->other_folder` is the second. The replay's archive is left with the launches of `folder`
 * that both have. */
void two_captures_compare(const struct request *request, const char *folder, struct replay *replay,
                          struct summary *summary);
