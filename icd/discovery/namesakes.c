#include "namesakes.h"

#include "heap.h"
#include "map.h"
#include "text.h"

/* What is known of one candidate. */
struct claim {
    struct candidate *candidate;
    char *key;      /* its name in lower case, since a pattern matches in any case */
    char *identity; /* that and its file, once it has been looked for and found */

    /* In the first claim to a name: whether there are others, and how many have been named. */
    bool is_contested;
    unsigned named;
};

struct naming {
    struct map by_key;      /* the first claim to each name */
    struct map by_identity; /* the first claim of each file to each name */
};

static char *key_of(const char *name)
{
    char *key = text_copy(name);

    for (char *at = key; at && *at; at++)
        *at = text_lower(*at);
    return key;
}

static void remove_list_syntax(char *name)
{
    if (*name == '-')
        *name = '_';
    for (char *at = name; (at = strpbrk(at, ",*?"));)
        *at = '_';
}

/* The trace has two tags of its own. */
static bool is_reserved(const char *key)
{
    return strcmp(key, "loader") == 0 || strcmp(key, "unknown") == 0;
}

/* Returns the first claim that this file has made to this name, or NULL if there is no file. */
static const struct claim *identify(struct naming *naming, struct claim *claim)
{
    char *file = candidate_real_file(claim->candidate);

    if (file)
        claim->identity = text_join(claim->key, "/", file);
    free(file);
    if (!claim->identity)
        return NULL;

    const struct claim *first = map_get_name(&naming->by_identity, claim->identity);
    if (first)
        return first;
    map_put_name(&naming->by_identity, claim->identity, claim);
    return claim;
}

/* For the caller to free. It passes over a name such as "pocl-2" that a driver has of its own. */
static char *next_name(const struct naming *naming, struct claim *first, const char *stem)
{
    for (;;) {
        char digits[16];
        struct text number = TEXT_IN(digits);

        first->named++;
        text_add_format(&number, "%u", first->named);

        char *key = text_join(first->key, "-", text_string(&number));
        bool is_taken = key && map_get_name(&naming->by_key, key);
        free(key);
        if (!is_taken)
            return text_join(stem, "-", digits);
    }
}

/* Takes ownership of `name`, which may be NULL. */
static void rename_to(struct candidate *candidate, char *name)
{
    if (!name)
        return;
    candidate->stem = candidate->name;
    candidate->name = name;
}

/* A stale registration takes no name from a driver that is there. */
static void settle(struct naming *naming, struct claim *claim)
{
    struct claim *first = map_get_name(&naming->by_key, claim->key);

    if (!first || !first->is_contested)
        return;

    const struct claim *same = identify(naming, claim);
    if (same == claim && !first->named)
        first->named = 1;
    else if (same == claim)
        rename_to(claim->candidate, next_name(naming, first, claim->candidate->name));
    else if (same && same->candidate->stem)
        rename_to(claim->candidate, text_copy(same->candidate->name));
}

static void stake(struct naming *naming, struct claim *claim)
{
    struct claim *first = map_get_name(&naming->by_key, claim->key);

    if (first) {
        first->is_contested = true;
        return;
    }
    if (is_reserved(claim->key)) {
        claim->is_contested = true;
        claim->named = 1;
    }
    map_put_name(&naming->by_key, claim->key, claim);
}

/* Returns where the next claim goes. */
static struct claim *stake_claims(struct naming *naming, struct candidates *list, bool are_nested,
                                  struct claim *claim)
{
    for (size_t i = 0; i < list->count; i++) {
        struct candidate *candidate = &list->items[i];

        if (candidate->is_nested != are_nested)
            continue;
        remove_list_syntax(candidate->name);
        *claim = (struct claim){.candidate = candidate, .key = key_of(candidate->name)};
        if (claim->key)
            stake(naming, claim++);
    }
    return claim;
}

void namesakes_number(struct candidates *list)
{
    struct claim *claims = heap_zeroed(list->count + 1, sizeof *claims);
    struct naming naming = {0};

    if (!claims)
        return;

    /* Where an inner folder comes among the files is chance, and must not decide a name. */
    struct claim *end = stake_claims(&naming, list, false, claims);
    end = stake_claims(&naming, list, true, end);
    for (struct claim *claim = claims; claim < end; claim++)
        settle(&naming, claim);
    map_clear(&naming.by_key);
    map_clear(&naming.by_identity);
    for (struct claim *claim = claims; claim < end; claim++) {
        free(claim->key);
        free(claim->identity);
    }
    free(claims);
}
