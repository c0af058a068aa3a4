/* Turns a unit's stored files back into what a compiler can take on any machine: a source whose
 * #include directives name copies of the stored headers. Messages still name the program's own
 * files. */
#pragma once

#include "archive.h"

/* Where the copies lie. A header's name is `path`, its number and ".h". */
struct sources_place {
    const char *path;
    const char *included_as; /* the same, as an #include is to name it */
};

/* Writes the headers, and gives the source, for the caller to free. `ending` goes after it. */
const char *sources_unpack(const struct archive *archive, const struct unit *unit,
                           struct sources_place place, const char *ending, char **source);

/* The unit's options without the folders of -I, which mean nothing here, and without `unwanted`,
 * which may be NULL. Each is followed by a blank. */
void sources_add_options(struct text *text, const struct unit *unit, const char *unwanted);
