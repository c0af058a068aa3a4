#include "sharing.h"

#include "compilers.h"
#include "elf_symbols.h"
#include "elf_versions.h"
#include "globals.h"
#include "imports.h"
#include "linux/library.h"

struct judge {
    struct closure *closure;
    const struct sharing_rules *rules;
    const struct globals *globals;
};

static bool needs(const struct closure *closure, const struct member *user,
                  const struct member *member)
{
    const char *name;

    for (size_t cursor = 0; (name = elf_next_name(&user->elf, ELF_NEEDED, &cursor));) {
        if (closure_member(closure, name) == member)
            return true;
    }
    return false;
}

bool sharing_is_needed_privately(const struct closure *closure, const struct member *member)
{
    for (const struct member *user = closure->first; user; user = user->next) {
        if (user->is_private && needs(closure, user, member))
            return true;
    }
    return false;
}

/* A thin driver keeps the real one in another file. */
static bool is_the_driver(const struct member *member)
{
    return !member->in_host && (elf_defines(&member->elf, "clGetExtensionFunctionAddress", NULL) ||
                                elf_defines(&member->elf, "clIcdGetPlatformIDsKHR", NULL));
}

/* Even what the user wants shared must not bring a second driver into the host. */
static bool needs_private_member(const struct closure *closure, const struct member *user)
{
    const char *name;

    for (size_t cursor = 0; (name = elf_next_name(&user->elf, ELF_NEEDED, &cursor));) {
        const struct member *member = closure_member(closure, name);

        if (member && member->is_private && (!user->is_wished || is_the_driver(member)))
            return true;
    }
    return false;
}

static bool is_defined_by(const struct closure *closure, bool is_private, const char *name,
                          const char *version)
{
    const struct elf_reference wanted = elf_reference_to(name, version);

    for (const struct member *member = closure->first; member; member = member->next) {
        if (member->is_private == is_private && elf_supplies(&member->elf, &wanted))
            return true;
    }
    return false;
}

/* Whether a symbol of a library that is not loaded yet would mean something else in the host: the
 * driver's side supplies or overrides it, or, where the clash is unknown, the host does. */
static bool binds_differently(const struct judge *judge, const struct member *member,
                              const struct elf_symbol *symbol)
{
    const char *name = symbol->name;

    if (symbol->is_defined && !elf_is_exported_function(symbol))
        return false;
    if (symbol->is_defined && judge->rules->is_clash_unknown) {
        void *visible = library_visible_symbol(name);

        if (visible && !imports_is_preloaded_hook(visible, judge->closure))
            return true;
    }

    bool is_global = globals_find(judge->globals, name, judge->closure) != NULL;
    if (!is_global && !is_defined_by(judge->closure, true, name, NULL))
        return false;

    const char *version = elf_symbol_version(&member->elf, symbol->index);
    if (library_visible_symbol(name))
        return false;
    if (is_global && !version)
        return true;
    if (!is_defined_by(judge->closure, true, name, version))
        return false;
    return symbol->is_defined || !is_defined_by(judge->closure, false, name, version);
}

static bool is_entangled(const struct judge *judge, const struct member *member)
{
    if (member->in_host || member->is_wished)
        return false;
    for (size_t i = elf_symbol_count(&member->elf); i-- > 1;) {
        struct elf_symbol symbol = elf_symbol_at(&member->elf, i);

        if (binds_differently(judge, member, &symbol))
            return true;
    }
    return false;
}

/* One whose file can no longer be found stays shared. */
static void make_private(struct closure *closure, struct member *member)
{
    if (!closure_replace(closure, member, CLOSURE_SAME_FILE) &&
        !closure_replace(closure, member, CLOSURE_OWN))
        member->is_settled = true;
}

static void separate_if_clash(const struct judge *judge, struct member *member)
{
    struct closure *closure = judge->closure;
    bool is_unknown = judge->rules->is_clash_unknown;
    bool is_other_drivers = library_names_have(&judge->rules->other_drivers, member->name);
    bool is_compiler = compiler_in(member->name, &member->elf) != COMPILER_NONE;

    if (member->in_host && is_compiler && closure_replace(closure, member, CLOSURE_OWN))
        return;
    if (member->in_host && is_other_drivers && closure_replace(closure, member, CLOSURE_UNLOADED))
        return;

    /* A plug-in may come to need the newer one, and a namespace has one library by each name. */
    if (is_unknown && closure_replace(closure, member, CLOSURE_NEWER))
        return;
    if (is_compiler || (is_unknown && is_other_drivers))
        make_private(closure, member);
}

static bool is_open_question(const struct member *member)
{
    return !member->is_private && !member->is_settled;
}

/* These return whether another member became private. */
static bool separate_clashes(const struct judge *judge)
{
    bool has_changed = false;

    for (struct member *member = judge->closure->first; member; member = member->next) {
        if (!is_open_question(member))
            continue;
        if (!member->is_judged && !member->is_wished)
            separate_if_clash(judge, member);
        member->is_judged = true;
        if (is_open_question(member) &&
            (is_the_driver(member) || needs_private_member(judge->closure, member)))
            make_private(judge->closure, member);
        has_changed |= member->is_private;
    }
    return has_changed;
}

static bool separate_entangled(const struct judge *judge)
{
    bool has_changed = false;

    for (struct member *member = judge->closure->first; member; member = member->next) {
        if (is_open_question(member) && is_entangled(judge, member))
            has_changed = member->is_private = true;
    }
    return has_changed;
}

/* Going through symbols is slow, so it waits until the names have nothing more to say. */
void sharing_settle(struct closure *closure, const struct sharing_rules *rules,
                    const struct globals *globals)
{
    const struct judge judge = {closure, rules, globals};

    do {
        closure_complete(closure);
    } while (separate_clashes(&judge) || separate_entangled(&judge));
}
