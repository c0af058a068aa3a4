#include "advice.h"

#include "common/remedies/remedy.h"

const char *advice_switch_off(const struct situation *situation, const struct candidate *driver)
{
    if (situation->loader_is_foreign)
        return remedy_unregister(driver->source, driver->library);
    return remedy_disable(driver->name);
}

struct finding advice_or_switch_off(struct finding finding, const char *command)
{
    if (!finding.is_problem || !command || finding.command)
        return finding;
    finding.command = command;
    if (finding.remedy && *finding.remedy)
        finding.remedy = format("%s. Or switch it off", finding.remedy);
    else
        finding.remedy = "Switch it off";
    return finding;
}

bool advice_is_makers_own(const struct tried_driver *driver)
{
    return driver->vendor && driver->vendor->maker;
}

const char *advice_change_words(const struct change *change)
{
    size_t last = change->count - 1;
    const char *name = change->variables[last].name;

    if (change->is_new_folder)
        return format("with a new folder in %s", name);
    if (change->adds_entry)
        return format("with %s in %s", change->entry, name);
    if (change->entry)
        return format("without %s in %s", change->entry, name);
    if (change->variables[last].value)
        return format("with %s=%s", name, change->variables[last].value);
    return format("without %s=%s", name, change->variables[last].before);
}

const char *advice_change_command(const struct change *change)
{
    struct strings commands = {0};

    if (change->is_new_folder)
        return format("export %s=\"$(mktemp -d -p %s)\"", change->variables[0].name,
                      remedy_quote(change->entry));
    for (size_t i = 0; i < change->count; i++)
        strings_add(&commands, remedy_set(change->variables[i].name, change->variables[i].value));
    return strings_join(&commands, " && ", SIZE_MAX);
}
