#include "install.h"

#include "app.h"
#include "common/console.h"
#include "common/files.h"
#include "common/options.h"
#include "os_file.h"
#include "sites.h"

struct request {
    const char *root, *app;
    bool is_dry_run;
    struct site sites[SITES_MOST];
    size_t count;
};

enum {
    DRY_RUN,
    ROOT,
    APP,
};

static int take_folder(struct request *request, const struct options *options)
{
    const char *folder = options->value;

    if (request->root || request->app)
        return usage_error("only one --root or --app may be given");
    if (!folder || !*folder)
        return usage_error(format("%s takes a folder", options->spec->name));
    if (os_file_kind(folder) != OS_FILE_FOLDER)
        return complain(EXIT_PROBLEMS, "%s is not a folder", folder);
    if (options->spec->id == ROOT)
        request->root = real_path(folder);
    else
        request->app = folder;
    return 0;
}

static int parse(char **args, struct request *request)
{
    static const struct option_spec specs[] = {
        {"--dry-run", OPTION_FLAG, DRY_RUN},
        {"--root", OPTION_NEEDS_VALUE, ROOT},
        {"--app", OPTION_NEEDS_VALUE, APP},
        {0},
    };
    struct options options = {.specs = specs, .rest = args};

    while (options_next(&options)) {
        int status = 0;

        if (!options.spec)
            status = options_refuse(&options);
        else if (options.spec->id == DRY_RUN)
            request->is_dry_run = true;
        else
            status = take_folder(request, &options);
        if (status)
            return status;
    }
    if (request->app)
        request->sites[request->count++] = app_site(request->app);
    else
        request->count = sites_of_system(request->root, request->sites);
    return 0;
}

static bool install_at(const struct request *request, struct site *site)
{
    if (request->app)
        app_add_loader(site);
    if (site->fault)
        return complain(false, "cannot install in %s: %s", site->base, site->fault);
    site_install(site, request->is_dry_run);
    if (request->is_dry_run)
        return true;
    if (request->app)
        return app_check(site);

    const char *fault = sites_check(site);
    if (fault)
        complain(0, "it is installed, but %s", fault);
    return !fault;
}

static const char *option_of(const struct request *request)
{
    if (request->app)
        return " --app";
    if (request->root)
        return " --root";
    return "";
}

int command_install(char **args)
{
    struct request request = {0};
    int status = parse(args, &request);

    for (size_t i = 0; i < request.count; i++) {
        if (!install_at(&request, &request.sites[i]))
            status = EXIT_PROBLEMS;
    }
    if (status || request.is_dry_run)
        return status;
    say("clshim is installed. clshim uninstall%s undoes this.", option_of(&request));
    if (!request.app)
        sites_tell_overrides(request.root);
    return 0;
}

int command_uninstall(char **args)
{
    struct request request = {0};
    int status = parse(args, &request);
    bool was_installed = false;

    for (size_t i = 0; i < request.count; i++)
        was_installed |= site_uninstall(&request.sites[i], request.is_dry_run);
    if (status)
        return status;
    if (!was_installed)
        say("clshim install has put nothing there, so nothing was changed.");
    else if (!request.is_dry_run)
        say("clshim is uninstalled.");
    return status;
}
