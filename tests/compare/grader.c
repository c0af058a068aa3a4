/* Puts questions to the parts of a comparison that need no driver, and prints the answers.
 *
 * grader type NAME...                     class, size, lanes and padding of each, or "unknown"
 * grader traits OPTIONS SOURCE KERNEL...  a line of trait letters for each
 * grader compare TYPE TRAITS ULPS RELATIVE BEFORE CAPTURED REPLAYED [OTHER-BEFORE]
 *
 * TYPE may also be "unorm8", "bytes" or "TYPE@OFFSET/STRIDE". ULPS is "-" for the default rules. */
#include "api.h"
#include "common/console.h"
#include "common/pool.h"
#include "common/string_list.h"
#include "launches/verdict/hidden_types.h"
#include "os_file.h"

#include <stdlib.h>

static void print_type(const char *name)
{
    struct element type;

    if (elements_of_type(name, &type))
        say("%c%zu %zu %d", "?iuf"[type.class], type.size, type.lanes, type.has_padding);
    else
        say("unknown");
}

static void print_traits(const char *options, const char *source, const char *kernel)
{
    const struct traits traits =
        traits_of_kernel(&(struct traits_program){&source, &options, 1, 1}, kernel);

    say("%.*s%.*s%.*s%.*s%.*s.", traits.uses_floats, "f", traits.uses_doubles, "d",
        traits.reinterprets, "c", traits.has_atomics, "a", traits.uses_atomic_results, "r");
}

static struct traits traits_from(const char *letters)
{
    return (struct traits){
        .uses_floats = strchr(letters, 'f'),
        .uses_doubles = strchr(letters, 'd'),
        .reinterprets = strchr(letters, 'c'),
        .has_atomics = strchr(letters, 'a'),
        .uses_atomic_results = strchr(letters, 'r'),
    };
}

static struct element element_from(const char *name)
{
    const struct strings parts = strings_split(name, "@/");
    struct element element = {.class = ELEMENT_BITS, .size = 1};

    if (strcmp(name, "unorm8") == 0)
        return elements_of_image(&(struct memory){.channel_type = CL_UNORM_INT8});
    elements_of_type(parts.items[0], &element);
    if (parts.count == 3) {
        element.offset = strtoul(parts.items[1], NULL, 10);
        element.stride = strtoul(parts.items[2], NULL, 10);
    }
    return element;
}

static const char *shown(const struct difference *found, uint64_t bits)
{
    char value[32];
    struct text text = TEXT_IN(value);

    elements_show(&found->element, bits, &text);
    return format("%s", text_string(&text));
}

static void print_comparison(char **args)
{
    struct comparison comparison = {
        .traits = traits_from(args[1]),
        .tolerance = {*args[2] != '-', strtoull(args[2], NULL, 10), strtod(args[3], NULL)},
    };
    const char *files[4] = {0};
    struct cause cause;

    for (size_t i = 0; i < COUNT_OF(files) && args[4 + i]; i++)
        files[i] = must(os_file_read(args[4 + i], SIZE_MAX / 2, &comparison.size, &cause));
    comparison.captured = (struct result){files[0], files[1]};
    comparison.replayed = (struct result){files[0], files[2]};
    if (files[3])
        comparison.replayed.before = files[3];

    const struct difference found = hidden_types_compare(&comparison, element_from(args[0]));
    say("%d %d %s %llu %llu %llu %s %s %llu %.17g %.17g %llu", (int)found.grade, (int)found.rule,
        elements_name(found.element), (unsigned long long)found.count,
        (unsigned long long)found.total, (unsigned long long)found.first,
        shown(&found, found.captured), shown(&found, found.replayed),
        (unsigned long long)found.distance, found.relative, found.error,
        (unsigned long long)found.worst);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc && strcmp(argv[1], "type") == 0; i++)
        print_type(argv[i]);
    for (int i = 4; i < argc && strcmp(argv[1], "traits") == 0; i++)
        print_traits(argv[2], argv[3], argv[i]);
    if (argc >= 9 && strcmp(argv[1], "compare") == 0)
        print_comparison(argv + 2);
    return 0;
}
