/* Commands for the user to paste into a shell. */
#include "remedy.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/system.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

const char remedy_list_separator[] = ":";

static const char plain[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+,:@";

static bool is_printable(const char *word)
{
    char shown[16384];
    struct text escaped = TEXT_IN(shown);

    text_add_escaped(&escaped, word);
    return strcmp(text_string(&escaped), word) == 0;
}

/* Control characters are spelled out, since the report shows them escaped. */
static const char *spell_out(const char *word)
{
    char spelled[16384];
    struct text text = TEXT_IN(spelled);

    for (; *word; word++) {
        if (strchr(plain, *word))
            text_add_char(&text, *word);
        else
            text_add_format(&text, "\\%03o", (unsigned char)*word);
    }
    return format("$'%s'", text_string(&text));
}

const char *remedy_quote(const char *word)
{
    if (*word && !word[strspn(word, plain)])
        return word;
    if (!is_printable(word))
        return spell_out(word);

    struct strings parts = strings_split(word, "'");
    return format("'%s'", strings_join(&parts, "'\\''", SIZE_MAX));
}

static const char *sudo(void)
{
    if (geteuid() == 0)
        return "";
    return "sudo ";
}

bool remedy_needs_root(const char *folder)
{
    return geteuid() != 0 && access(folder, W_OK) != 0;
}

static const char *sudo_for(const char *folder)
{
    if (remedy_needs_root(folder))
        return "sudo ";
    return "";
}

const char *remedy_rewrite(const char *registration, const char *library)
{
    return format("echo %s | %stee %s", remedy_quote(library), sudo_for(registration),
                  remedy_quote(registration));
}

const char *remedy_move(const char *from, const char *to)
{
    return format("%smv -- %s %s", sudo_for(folder_of(from)), remedy_quote(from), remedy_quote(to));
}

const char *remedy_allow_reading(const char *path)
{
    if (access(path, R_OK) == 0 || errno != EACCES)
        return NULL;
    return format("%schmod a+r -- %s", sudo(), remedy_quote(path));
}

const char *remedy_register(const char *folder, const char *name, const char *library)
{
    return format("%smkdir -p %s && echo %s | %stee -a %s", sudo_for(folder), remedy_quote(folder),
                  remedy_quote(library), sudo_for(folder),
                  remedy_quote(format("%s/%s.icd", folder, name)));
}

const char *remedy_unregister(const char *source, const char *library)
{
    if (text_ends_with(source, ".icd"))
        return remedy_move(source, format("%s.off", source));
    if (getenv(source))
        return remedy_replace_in_list(source, library, NULL);
    return NULL;
}

const char *remedy_set(const char *variable, const char *value)
{
    if (!value)
        return format("unset %s", variable);
    return format("export %s=%s", variable, remedy_quote(value));
}

const char *remedy_install(const char *folder)
{
    const char *self = remedy_quote(system_own_path());

    if (folder)
        return format("%s%s install --app %s", sudo_for(folder), self, remedy_quote(folder));
    return format("%s%s install", sudo(), self);
}

const char *remedy_displace(const struct place *loader, const struct binary *user)
{
    const char *ours = own_loader();

    if (user)
        ours = own_loader_for(user);
    if (!ours)
        return NULL;
    if (loader->why.kind == PLACE_SYSTEM)
        return remedy_install(NULL);
    if (strpbrk(ours, " :"))
        return NULL;
    return remedy_set("LD_PRELOAD", ours);
}
