#include "options.h"

#include "console.h"
#include "string_list.h"

static const struct option_spec *find(const struct option_spec *spec, const char *word)
{
    size_t length = strcspn(word, "=");

    for (; spec->name; spec++) {
        if (strlen(spec->name) != length || strncmp(word, spec->name, length) != 0)
            continue;
        return word[length] && spec->kind == OPTION_FLAG ? NULL : spec;
    }
    return NULL;
}

bool options_next(struct options *options)
{
    if (*options->rest && !options->are_over && strcmp(*options->rest, "--") == 0) {
        options->are_over = true;
        options->rest++;
    }
    if (!*options->rest)
        return false;
    options->word = options->rest++;

    const char *word = *options->word, *equals = strchr(word, '=');
    options->is_operand = options->are_over || *word != '-';
    options->spec = options->is_operand ? NULL : find(options->specs, word);
    options->value = NULL;
    if (!options->spec)
        return true;
    if (equals)
        options->value = equals + 1;
    else if (options->spec->kind == OPTION_NEEDS_VALUE && *options->rest)
        options->value = *options->rest++;
    return true;
}

int options_refuse(const struct options *options)
{
    return usage_error(format("'%s' was not expected", *options->word));
}
