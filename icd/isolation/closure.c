#include "closure.h"

#include "elf_symbols.h"
#include "elf_versions.h"
#include "heap.h"
#include "linux/elf_file.h"
#include "linux/library.h"
#include "os_path.h"

#include <sys/stat.h>

enum {
    MOST_MEMBERS = 512,
    MOST_ROUNDS = 16, /* two users may each want another copy of one library */
};

/* A search for a file to give a member. */
struct hunt {
    struct closure *closure;
    struct member *member;
    enum closure_choice choice;
    const struct member *user; /* whose needs the file must meet, or NULL */
    bool wants_symbol;         /* it must have one that the user would otherwise go without */
    bool has_seen_copy, is_cached;
    const char *gain; /* what it has, and the member had not */
};

static bool run_search(struct hunt *hunt, const struct search_user *user, unsigned steps,
                       search_place_visitor *visit)
{
    struct closure *closure = hunt->closure;

    if (!closure->process.rules.cache)
        search_process_begin_for_file(&closure->process, &closure->cache);
    return search_run(
        &(struct search){&closure->process.rules, hunt->member->name, user, visit, hunt}, steps);
}

static bool search_own(struct hunt *hunt, const struct search_user *user,
                       search_place_visitor *visit)
{
    const char *name = hunt->member->name;

    if (run_search(hunt, user, SEARCH_OWN_PATH, visit))
        return true;
    if (strchr(name, '/') || (hunt->wants_symbol && hunt->member->is_only_copy))
        return false;

    char *beside = os_path_beside(hunt->closure->driver, name);
    bool is_over = beside && visit(hunt, &(struct search_place){.path = beside});
    free(beside);
    if (is_over || run_search(hunt, user, SEARCH_CACHED, visit))
        return true;

    /* The cache lists what the default folders hold. */
    if (!hunt->is_cached && run_search(hunt, user, SEARCH_DEFAULT, visit))
        return true;
    return run_search(hunt, user, SEARCH_VARIABLE, visit);
}

static bool take_path(void *member, const char *path)
{
    struct elf elf;

    return elf_file_open(&elf, path) && member_take_file(member, path, &elf);
}

static bool take_first(void *context, const struct search_place *place)
{
    const struct hunt *hunt = context;

    return take_path(hunt->member, place->path);
}

static bool take_if_loaded(const struct closure *closure, struct member *member, const char *name)
{
    if (closure->space && member_take_from_space(member, closure->space, name))
        return true;
    return member_take_from_host(member, name);
}

/* A file that goes by another name than the one asked for may be loaded by that. */
static bool take_programs_choice(struct closure *closure, struct member *member)
{
    struct hunt hunt = {.closure = closure, .member = member};
    bool is_bare = !strchr(member->name, '/');

    if (is_bare && take_if_loaded(closure, member, member->name))
        return true;
    if (!run_search(&hunt, member->file.parent, SEARCH_ALL, take_first))
        return !is_bare && take_if_loaded(closure, member, member->name);

    const char *soname = elf_name(&member->elf, ELF_SONAME);
    if (!soname || strcmp(soname, member->name) != 0) {
        char *path = text_copy(member->file.path);

        if (path)
            take_if_loaded(closure, member, path);
        free(path);
    }
    return true;
}

static bool take_own_choice(struct closure *closure, struct member *member)
{
    struct hunt hunt = {.closure = closure, .member = member};

    member->is_private = search_own(&hunt, member->file.parent, take_first);
    return member->is_private;
}

static bool is_named_by(const char *pattern, const void *subject)
{
    const struct member *member = subject;

    return text_matches(pattern, member->name) || text_matches(pattern, member->file.path) ||
           text_matches(pattern, os_path_name(member->file.path));
}

static struct member *new_member(struct closure *closure, const char *name,
                                 const struct search_user *user)
{
    if (closure->count == MOST_MEMBERS)
        return NULL;

    struct member *member = member_new(name, user);
    closure->is_short |= !member;
    return member;
}

/* Frees a member that has no library. */
static struct member *append(struct closure *closure, struct member *member)
{
    struct member **link = &closure->first;

    if (!member->file.path) {
        member_free(member);
        return NULL;
    }
    while (*link)
        link = &(*link)->next;
    *link = member;
    closure->count++;
    return member;
}

/* What a loaded library needs is loaded too, so there is nothing to search for. */
static struct member *add(struct closure *closure, const char *name, const struct search_user *user,
                          bool is_for_loaded)
{
    struct member *member = new_member(closure, name, user);

    if (!member)
        return NULL;
    if (is_for_loaded)
        take_if_loaded(closure, member, name);
    else if (!take_programs_choice(closure, member) && closure->is_apart)
        take_own_choice(closure, member);
    if (!append(closure, member))
        return NULL;
    if (!member->in_space && member_is_unique(member)) {
        member->is_settled = true;
        member->is_private = false;
    }
    if (closure->share.count)
        member->is_wished = selection_judge(&closure->share, is_named_by, member).is_in;
    return member;
}

struct member *closure_add_driver(struct closure *closure, const char *name)
{
    struct member *member = new_member(closure, name, NULL);

    if (!member)
        return NULL;
    if (strchr(name, '/') && !strchr(name, '$'))
        take_path(member, name);
    else
        search_library(name, NULL, &closure->cache, take_path, member);
    if (!append(closure, member))
        return NULL;
    member->is_private = true;
    if (!closure->driver)
        closure->driver = member->file.path;
    return member;
}

/* What is opened by dlopen inherits no RPATH from its caller. */
struct member *closure_add_opened(struct closure *closure, const char *name,
                                  const struct search_user *caller)
{
    struct member *member = add(closure, name, caller, false);

    if (member)
        member->file.parent = NULL;
    return member;
}

struct member *closure_member(const struct closure *closure, const char *name)
{
    for (struct member *member = closure->first; member; member = member->next) {
        if (strcmp(member->name, name) == 0)
            return member;
    }

    /* The first was asked for by a path, as likely as not. */
    const char *soname = elf_name(&closure->first->elf, ELF_SONAME);
    if (soname && strcmp(soname, name) == 0)
        return closure->first;
    return NULL;
}

struct member *closure_definer(const struct closure *closure, const char *symbol,
                               const char *version)
{
    const struct elf_reference wanted = elf_reference_to(symbol, version);
    struct member *member = closure->first;

    while (member && !elf_supplies(&member->elf, &wanted))
        member = member->next;
    return member;
}

bool closure_supplies(const struct closure *closure, const struct member *user,
                      const struct elf_symbol *symbol)
{
    const char *version = elf_symbol_version(&user->elf, symbol->index);

    if (closure_definer(closure, symbol->name, version))
        return true;

    /* What a loaded member needs may not be among the members. */
    for (const struct member *member = closure->first; member; member = member->next) {
        if (member->in_host && os_library_symbol(member->in_host, symbol->name))
            return true;
    }
    return library_visible_symbol(symbol->name) != NULL;
}

static const char *gained_symbol(const struct hunt *hunt, const struct elf *copy)
{
    const struct elf *user = &hunt->user->elf;

    for (size_t i = elf_symbol_count(user); i-- > 1;) {
        struct elf_symbol symbol = elf_symbol_at(user, i);

        if (!symbol.is_defined && symbol.binding != ELF_WEAK &&
            elf_defines(copy, symbol.name, NULL) &&
            !elf_defines(&hunt->member->elf, symbol.name, NULL) &&
            !closure_supplies(hunt->closure, hunt->user, &symbol))
            return symbol.name;
    }
    return NULL;
}

static bool has_further_version(const struct elf *copy, const struct elf *other)
{
    struct elf_version version = {0};

    while (elf_next_defined_version(copy, &version)) {
        if (version.number > 1 && !elf_defines_version(other, version.name))
            return true;
    }
    return false;
}

/* This only spares a search through the symbols, so a loaded member's path is good enough. */
static bool seems_another_file(const struct member *member, const char *path)
{
    struct stat own, other;

    if (strcmp(path, member->file.path) == 0 || stat(path, &other) != 0)
        return false;
    return stat(member->file.path, &own) != 0 || own.st_dev != other.st_dev ||
           own.st_ino != other.st_ino;
}

static bool is_better(struct hunt *hunt, const struct elf *copy)
{
    if (!hunt->user)
        return hunt->choice != CLOSURE_NEWER || has_further_version(copy, &hunt->member->elf);
    if (elf_lacking_version(copy, hunt->member->name, &hunt->user->elf))
        return false;
    if (hunt->wants_symbol)
        hunt->gain = gained_symbol(hunt, copy);
    return hunt->gain != NULL;
}

static void note_lack(const struct hunt *hunt)
{
    struct closure *closure = hunt->closure;
    char *start = text_join("it needs ", hunt->gain, ", which ");

    if (start && !closure->lack)
        closure->lack = text_join(start, hunt->member->file.path, " lacks");
    closure->is_short |= !closure->lack;
    free(start);
}

/* A search on behalf of a user goes on until its needs are met. Any other ends at the first file.
 */
static bool take_if_better(void *context, const struct search_place *place)
{
    struct hunt *hunt = context;
    struct member *member = hunt->member;
    struct elf copy;

    hunt->is_cached |= place->step == SEARCH_CACHED;
    if (hunt->wants_symbol && !seems_another_file(member, place->path))
        return false;
    if (!elf_file_open(&copy, place->path))
        return false;
    hunt->has_seen_copy = true;

    bool is_loaded =
        hunt->choice == CLOSURE_UNLOADED && library_is_file(member->in_host, place->path);
    if (is_loaded || !is_better(hunt, &copy)) {
        elf_file_close(&copy);
        return !hunt->user;
    }
    if (hunt->gain)
        note_lack(hunt);
    member->is_private |= member_take_file(member, place->path, &copy);
    return true;
}

static void take_same_file(struct member *member)
{
    if (!member->in_host) {
        member->is_private = true;
        return;
    }

    char *path = text_copy(member->file.path);
    if (path && library_is_file(member->in_host, path))
        member->is_private = take_path(member, path);
    free(path);
}

bool closure_replace(struct closure *closure, struct member *member, enum closure_choice choice)
{
    struct hunt hunt = {.closure = closure, .member = member, .choice = choice};

    if (choice == CLOSURE_SAME_FILE)
        take_same_file(member);
    else if (choice == CLOSURE_UNLOADED)
        run_search(&hunt, member->file.parent, SEARCH_ALL, take_if_better);
    else
        search_own(&hunt, member->file.parent, take_if_better);
    return member->is_private;
}

/* A file that is not loaded yet may get better copies than it would from the linker. */
static bool may_be_replaced(const struct closure *closure, const struct member *member,
                            const struct member *user)
{
    if (!member || member == closure->first || member == user || member_is_loaded(user))
        return false;
    return !member->is_settled && !member->is_wished && !member->in_space;
}

static void replace_if_too_old(struct closure *closure, struct member *member,
                               const struct member *user)
{
    struct hunt hunt = {.closure = closure, .member = member, .user = user};

    hunt.gain = elf_lacking_version(&member->elf, member->name, &user->elf);
    if (hunt.gain)
        search_own(&hunt, &user->file, take_if_better);
}

static void replace_if_symbol_lacks(struct closure *closure, struct member *member,
                                    const struct member *user)
{
    struct hunt hunt = {.closure = closure, .member = member, .user = user, .wants_symbol = true};

    search_own(&hunt, &user->file, take_if_better);
    member->is_only_copy |= !hunt.has_seen_copy;
}

/* Every namespace has the linker itself, and a plain load learns nothing from the C library. */
static bool is_of_interest(const struct closure *closure, const char *name)
{
    if (!*name || text_starts_with(name, "ld-linux"))
        return false;
    return closure->is_apart || strcmp(name, "libc.so.6") != 0;
}

static void add_needs(struct closure *closure, struct member *user, bool replaces)
{
    const char *name;

    user->is_walked = true;
    if (user->is_settled || (member_is_loaded(user) && !closure->is_apart))
        return;
    for (size_t cursor = 0; (name = elf_next_name(&user->elf, ELF_NEEDED, &cursor));) {
        if (!is_of_interest(closure, name))
            continue;

        struct member *member = closure_member(closure, name);
        if (!member)
            member = add(closure, name, &user->file, member_is_loaded(user));
        if (replaces && may_be_replaced(closure, member, user))
            replace_if_too_old(closure, member, user);
    }
}

/* This waits until all are added, since any of them may supply a symbol. */
static void check_needs(struct closure *closure, struct member *user)
{
    const char *name;

    user->is_checked = true;
    if (user->is_settled || member_is_loaded(user))
        return;
    for (size_t cursor = 0; (name = elf_next_name(&user->elf, ELF_NEEDED, &cursor));) {
        struct member *member = closure_member(closure, name);

        if (may_be_replaced(closure, member, user))
            replace_if_symbol_lacks(closure, member, user);
    }
}

void closure_walk(struct closure *closure)
{
    for (struct member *member = closure->first; member; member = member->next) {
        if (!member->is_walked)
            add_needs(closure, member, false);
    }
}

/* A member that is replaced has needs of its own, which take another round. */
void closure_complete(struct closure *closure)
{
    bool is_done = false;

    for (int round = 0; round < MOST_ROUNDS && !is_done; round++) {
        is_done = true;
        for (struct member *member = closure->first; member; member = member->next) {
            if (!member->is_walked)
                add_needs(closure, member, true);
        }
        for (struct member *member = closure->first; member; member = member->next) {
            if (member->is_walked && !member->is_checked)
                check_needs(closure, member);
        }
        for (struct member *member = closure->first; member; member = member->next)
            is_done &= member->is_checked;
    }
}

void closure_cut(struct closure *closure, size_t count)
{
    struct member **link = &closure->first;

    for (size_t i = 0; i < count; i++)
        link = &(*link)->next;
    while (*link) {
        struct member *member = *link;

        *link = member->next;
        member_free(member);
    }
    closure->count = count;
}

void closure_free(struct closure *closure)
{
    closure_cut(closure, 0);
    search_process_end(&closure->process);
    selection_free(&closure->share);
    free(closure->cache.data);
    free(closure->lack);
    *closure = (struct closure){0};
}
