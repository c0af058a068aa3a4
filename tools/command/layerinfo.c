/* cllayerinfo: starts the layers that a program would get, and lists them. */
#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/system.h"
#include "layers.h"
#include "os_program.h"
#include "plan.h"
#include "stubs.h"

#include <stdio.h>
#include <stdlib.h>

/* A layer may call down while it starts, so the real loader lies below, without layers of its own.
 */
static void find_loader(struct api_table *table)
{
    enum os_load_fault fault;
    struct cause cause;
    const char *path = own_loader();
    struct os_library *loader = path ? os_library_open(path, &fault, &cause) : NULL;

    os_program_set("CLSHIM_LAYERS", "-*");
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        void *function = loader ? os_library_symbol(loader, api_functions[slot].name) : NULL;

        table->slot[slot] = function ? (api_fn)function : stubs_table.slot[slot];
    }
}

/* In the form that the Khronos loader's program prints, for the sake of scripts. */
static void print_layer(const char *library, api_info_fn info)
{
    static char name[4096];

    say("%s:", library);
    printf("\tCL_LAYER_API_VERSION: %d\n", API_LAYER_VERSION_100);
    if (info(API_LAYER_NAME, sizeof name - 1, name, NULL) == CL_SUCCESS) {
        putchar('\t');
        say("CL_LAYER_NAME: %s", name);
    }
}

int main(int argc, char **argv)
{
    static struct api_table below;
    struct candidates list = {0};
    struct settings settings;

    system_start();
    if (argc > 1) {
        bool is_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;

        (void)fputs("usage: cllayerinfo\n"
                    "Lists the OpenCL layers that a program would get, the first to be called "
                    "first,\nand says on stderr why any other was left out.\n",
                    is_help ? stdout : stderr);
        return finish_output(is_help ? 0 : EXIT_USAGE);
    }
    report_listen(REPORT_WARN, complain_of_report);
    settings_read(&settings);
    settings_report(&settings);
    plan_layers(&settings, &list);
    find_loader(&below);
    layers_start(&list, &below, settings.of[SETTING_LEGACY_EXIT].number);
    layers_visit(print_layer);
    layers_stop();
    candidates_free(&list);
    settings_free(&settings);
    return finish_output(0);
}
