/* Commands for the user to paste into a shell. */
#include "remedy.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/system.h"
#include "text.h"

#include <errno.h>
#include <unistd.h>

/* Control characters are spelled out, since the report shows them escaped. */
const char *remedy_quote(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+,:@";
    char quoted[16384], shown[16384];
    struct text text = TEXT_IN(quoted), escaped = TEXT_IN(shown);

    if (*word && !word[strspn(word, plain)])
        return word;
    text_add_escaped(&escaped, word);

    bool is_printable = strcmp(text_string(&escaped), word) == 0;
    text_add(&text, is_printable ? "'" : "$'");
    for (; *word; word++) {
        if (is_printable && *word == '\'')
            text_add(&text, "'\\''");
        else if (is_printable || strchr(plain, *word))
            text_add_char(&text, *word);
        else
            text_add_format(&text, "\\%03o", (unsigned char)*word);
    }
    return format("%s'", text_string(&text));
}

static const char *sudo(void)
{
    return geteuid() == 0 ? "" : "sudo ";
}

bool remedy_needs_root(const char *folder)
{
    return geteuid() != 0 && access(folder, W_OK) != 0;
}

static const char *sudo_for(const char *folder)
{
    return remedy_needs_root(folder) ? "sudo " : "";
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
    return access(path, R_OK) != 0 && errno == EACCES
               ? format("%schmod a+r -- %s", sudo(), remedy_quote(path))
               : NULL;
}

const char *remedy_register(const char *folder, const char *name, const char *library)
{
    return format("%smkdir -p %s && echo %s | %stee -a %s", sudo_for(folder), remedy_quote(folder),
                  remedy_quote(library), sudo_for(folder),
                  remedy_quote(format("%s/%s.icd", folder, name)));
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

    return folder ? format("%s%s install --app %s", sudo_for(folder), self, remedy_quote(folder))
                  : format("%s%s install", sudo(), self);
}

const char *remedy_displace(const struct place *loader, const struct binary *user)
{
    const char *ours = user ? own_loader_for(user) : own_loader();

    if (!ours)
        return NULL;
    if (loader->why.kind == PLACE_SYSTEM)
        return remedy_install(NULL);
    return strpbrk(ours, " :") ? NULL : remedy_set("LD_PRELOAD", ours);
}
