#include "bare_name.h"

#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "report.h"

#include <stdlib.h>

/* For the caller to free, or NULL. An elevated program looks only in the system's places. */
static char *file_beside(const struct candidate *candidate, const char *neighbour)
{
    if (os_path_name(candidate->library) != candidate->library || os_privilege() == OS_ELEVATED)
        return NULL;

    bool is_in_current_folder = os_path_name(neighbour) == neighbour;
    if (is_in_current_folder)
        neighbour = "./";

    char *path = os_path_beside(neighbour, candidate->library);
    if (path && os_file_kind(path) == OS_FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

/* Takes ownership of `path`, which may be NULL. */
static bool take(struct candidate *candidate, char *path)
{
    if (!path)
        return false;
    report(REPORT_FOUND_BESIDE, candidate->source, candidate->library, path);
    free(candidate->library);
    candidate->library = path;
    return true;
}

bool bare_name_take_beside(struct candidate *candidate, const char *neighbour)
{
    return take(candidate, file_beside(candidate, neighbour));
}

bool bare_name_settle(struct candidate *candidate, const char *extension)
{
    if (!text_ends_with(candidate->source, extension))
        return false;

    char *beside = file_beside(candidate, candidate->source);
    if (!beside)
        return false;

    char *found = os_library_find(candidate->library);
    if (!found)
        return take(candidate, beside);
    free(found);
    free(beside);
    return false;
}
