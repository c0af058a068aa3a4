#include "kernel_traits.h"

#include "common/pool.h"
#include "common/string_list.h"
#include "map.h"
#include "worker.h"

#include <stdlib.h>

static struct traits read_traits(const struct launch *launch)
{
    struct strings sources = {0}, options = {0};

    for (size_t i = 0; i < launch->unit_count; i++) {
        const struct unit *unit = &launch->units[i];

        strings_add(&options, unit->options);
        for (size_t k = 0; unit->kind == UNIT_SOURCE && k < unit->file_count; k++) {
            struct source source;

            worker_end_if(archive_read_source(&worker.archive, unit->files[k].name, &source));
            strings_add(&sources, source.text);
        }
    }

    const struct traits_program program = {sources.items, options.items, sources.count,
                                           options.count};
    struct traits traits = traits_of_kernel(&program, launch->kernel);
    for (size_t i = 0; i < sources.count; i++)
        free((char *)sources.items[i]);
    return traits;
}

struct traits kernel_traits_of(const struct launch *launch)
{
    static struct map known;
    char key[1024];
    struct text text = TEXT_IN(key);

    text_add_format(&text, "%s %s", launch->program.text, launch->kernel);

    struct traits *traits = map_get_name(&known, text_string(&text));
    if (!traits) {
        traits = must(malloc(sizeof *traits));
        *traits = read_traits(launch);
        map_put_name(&known, format("%s", key), traits);
    }
    return *traits;
}
