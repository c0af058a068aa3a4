#include "candidates.h"

#include "array.h"
#include "os_file.h"
#include "os_path.h"
#include "report.h"
#include "textfile.h"

enum {
    MOST_LIBRARIES_IN_FILE = 16
};

struct names {
    char **items;
    size_t count;
};

static void free_candidate(struct candidate *candidate)
{
    free(candidate->library);
    free(candidate->source);
    free(candidate->name);
    free(candidate->stem);
    free(candidate->first_copy);
    survey_free(&candidate->survey);
}

void candidates_remove(struct candidates *list, size_t index)
{
    free_candidate(&list->items[index]);
    memmove(&list->items[index], &list->items[index + 1],
            (--list->count - index) * sizeof list->items[0]);
}

void candidates_free(struct candidates *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_candidate(&list->items[i]);
    free(list->items);
    *list = (struct candidates){0};
}

/* Takes ownership of `name`. */
static void add(struct candidates *list, const char *library, const char *source, char *name,
                bool is_odd)
{
    struct candidate candidate = {
        .library = os_path_expand(library),
        .source = text_copy(source),
        .name = name,
        .is_odd = is_odd,
    };
    struct candidate *items = array_grow(list->items, list->count, sizeof *items);

    if (items)
        list->items = items;
    if (items && candidate.library && candidate.source && name) {
        items[list->count++] = candidate;
    } else {
        report(REPORT_NO_MEMORY, source, library, NULL);
        free_candidate(&candidate);
    }
}

/* `end` may be NULL. */
static char *copy_stem(const char *name, const char *end)
{
    if (!end || end == name)
        return text_copy(name);
    return text_copy_bytes(name, (size_t)(end - name));
}

/* "/usr/lib/libpocl.so.2" gives "pocl". */
static char *library_stem(const char *library)
{
    const char *name = os_path_name(library);

    if (text_starts_with(name, "lib") && name[3] && name[3] != '.')
        name += 3;

    const char *end = strstr(name, ".so");
    if (!end)
        end = strrchr(name, '.');
    return copy_stem(name, end);
}

static char *file_stem(const char *path)
{
    const char *name = os_path_name(path);

    return copy_stem(name, strrchr(name, '.'));
}

void candidates_add_library(struct candidates *list, const char *library, const char *source)
{
    if (*library)
        add(list, library, source, library_stem(library), false);
    else
        report(REPORT_NAME_EMPTY, source, NULL, NULL);
}

/* A path may hold any character, so a line that names a file as it stands is left alone. */
static const char *library_on(char *line)
{
    const char *quoted = textfile_unquote(line);

    if (quoted)
        return quoted;
    if (strchr(line, '#') && os_file_kind(line) == OS_FILE_MISSING)
        return textfile_cut_comment(line);
    return line;
}

static bool is_among(const char *library, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(library, others[i]) == 0)
            return true;
    }
    return false;
}

void candidates_add_file(struct candidates *list, const char *path)
{
    const char *seen[MOST_LIBRARIES_IN_FILE];
    struct cause cause;
    struct textfile file;
    size_t count = 0;

    if (!textfile_open(&file, path, &cause)) {
        report(REPORT_FILE_UNREADABLE, path, NULL, cause.text);
        return;
    }
    for (char *line; (line = textfile_next(&file));) {
        const char *library = library_on(line);

        if (!*library || is_among(library, seen, count))
            continue;
        if (count == COUNT_OF(seen)) {
            report_format(REPORT_FILE_TOO_MANY, path, library, "%zu", count);
            break;
        }
        seen[count++] = library;
        /* Other loaders take the whole file for the name, less a final newline. */
        add(list, library, path, file_stem(path), file.size > strlen(library) + 1);
    }
    if (!count)
        report(REPORT_FILE_EMPTY, path, NULL, NULL);
    textfile_close(&file);
}

static void collect_name(void *context, const char *name)
{
    struct names *names = context;
    char **items = array_grow(names->items, names->count, sizeof *items);

    if (items)
        names->items = items;
    if (items && (items[names->count] = text_copy(name)))
        names->count++;
    else
        report(REPORT_NO_MEMORY, NULL, name, NULL);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

static COMPILER_NOINLINE struct names names_in(const char *folder)
{
    struct cause cause;
    struct names names = {0};

    if (os_folder_list(folder, collect_name, &names, &cause))
        return names;
    if (os_file_kind(folder) == OS_FILE_MISSING)
        report(REPORT_FOLDER_ABSENT, NULL, folder, cause.text);
    else
        report(REPORT_FOLDER_UNREADABLE, NULL, folder, cause.text);
    return names;
}

static char *path_in(const char *folder, const char *name)
{
    bool ends_in_separator = !*os_path_name(folder);

    if (ends_in_separator)
        return text_join(folder, name, "");
    return text_join(folder, "/", name);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_nested(struct candidates *list, const char *folder, struct folder_reading reading)
{
    size_t first = list->count;

    reading.depth--;
    candidates_read_folder(list, folder, reading);
    for (size_t i = first; i < list->count; i++)
        list->items[i].is_nested = true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void candidates_read_folder(struct candidates *list, const char *folder,
                            struct folder_reading reading)
{
    report_format(REPORT_SEARCHING, NULL, folder, "%s files", reading.extension);

    struct names names = names_in(folder);
    if (names.count && reading.is_sorted)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_in(folder, names.items[i]);

        if (!path)
            report(REPORT_NO_MEMORY, folder, names.items[i], NULL);
        else if (text_ends_with(path, reading.extension))
            candidates_add_file(list, path);
        else if (reading.depth > 0 && os_file_kind(path) == OS_FILE_FOLDER)
            add_nested(list, path, reading);
        else
            report(REPORT_FILE_MISNAMED, path, NULL, reading.extension);
        free(path);
        free(names.items[i]);
    }
    free(names.items);
}

void candidates_add_folder(struct candidates *list, const char *path, const char *extension)
{
    candidates_read_folder(list, path,
                           (struct folder_reading){.extension = extension, .is_sorted = true});
}

static int compare_ranks(const void *first, const void *second)
{
    const struct candidate *one = first, *other = second;

    return (one->rank > other->rank) - (one->rank < other->rank);
}

void candidates_sort(struct candidates *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof list->items[0], compare_ranks);
}

char *candidate_real_file(const struct candidate *candidate)
{
    char *found = os_library_find(candidate->library);

    if (!found)
        return NULL;

    char *real = os_path_resolve(found);
    free(found);
    return real;
}

void candidate_report_fault(const struct candidate *candidate, enum os_load_fault fault,
                            const struct cause *cause)
{
    static const enum report_kind kinds[] = {
        [OS_LOAD_NOT_FOUND] = REPORT_LIBRARY_MISSING,
        [OS_LOAD_DEPENDENCY_MISSING] = REPORT_DEPENDENCY_MISSING,
        [OS_LOAD_SYMBOL_MISSING] = REPORT_SYMBOL_MISSING,
        [OS_LOAD_WRONG_ARCHITECTURE] = REPORT_WRONG_ARCHITECTURE,
        [OS_LOAD_NOT_A_LIBRARY] = REPORT_NOT_A_LIBRARY,
        [OS_LOAD_INITIALISATION] = REPORT_INIT_FAILED,
        [OS_LOAD_ELEVATED] = REPORT_BLOCKED_BY_ELEVATION,
        [OS_LOAD_OTHER] = REPORT_LOAD_FAILED,
    };

    report(kinds[fault], candidate->source, candidate->library, cause->text);
}

struct os_library *candidate_open(const struct candidate *candidate)
{
    enum os_load_fault fault;
    struct cause cause;

    report(REPORT_LOADING, candidate->source, candidate->library, NULL);

    struct os_library *library = os_library_open(candidate->library, &fault, &cause);
    if (!library)
        candidate_report_fault(candidate, fault, &cause);
    return library;
}
