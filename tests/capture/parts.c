/* Runs parts of the capture layer that need no driver.
 * capture_parts headers SOURCE OPTIONS   prints the file of each #include, or why it cannot
 * capture_parts svm STEP...              takes +START,SIZE and -START, and prints what ?ADDRESS
 * finds */
#include "launches/capture/sources.h"
#include "launches/capture/svm_index.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_headers(const char *text, const char *options)
{
    const struct sources_build build = {.options = options};
    struct sources sources;

    sources_gather(&sources, text, &build);
    if (sources.refusal)
        printf("refused: %s\n", sources.refusal);
    for (size_t i = 0; i < sources.count && !sources.refusal; i++) {
        const struct sources_file *file = sources.files[i];

        for (size_t k = 0; k < file->include_count; k++) {
            if (file->includes[k])
                puts(sources.files[file->includes[k]]->origin);
        }
    }
    sources_free(&sources);
}

static void take_svm_steps(char **steps)
{
    static struct svm_index index;

    for (; *steps; steps++) {
        char *rest;
        uintptr_t address = strtoul(*steps + 1, &rest, 10);

        if (**steps == '+') {
            svm_index_add(&index, address, strtoul(rest + 1, NULL, 10), *steps);
        } else if (**steps == '-') {
            svm_index_remove(&index, address);
        } else {
            const char *found = svm_index_find(&index, address);

            if (found && address >= index.lowest && address < index.end)
                puts(found);
            else
                puts("none");
        }
    }
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "headers") == 0)
        print_headers(argv[2], argv[3]);
    else if (argc > 2 && strcmp(argv[1], "svm") == 0)
        take_svm_steps(argv + 2);
    else
        return 2;
    return 0;
}
