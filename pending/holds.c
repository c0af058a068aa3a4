#include "holds.h"

#include "state.h"

#include <stdlib.h>

struct hold {
    unsigned references, unmet;
    bool is_cancelled;
    struct link *followers;
};

/* It has a reference to its follower. */
struct link {
    struct hold *follower;
    struct link *next;
    bool is_met;
};

struct hold *holds_new(void)
{
    struct hold *hold = state_allocate(sizeof *hold);

    if (hold)
        hold->references = hold->unmet = 1;
    return hold;
}

struct hold *holds_keep(struct hold *hold)
{
    if (hold)
        hold->references++;
    return hold;
}

/* Drops a reference. A hold that is met, or now never will be, adds its followers to `work`. */
static void step(struct hold *hold, struct link **work)
{
    hold->references--;
    while (hold->followers && (!hold->unmet || !hold->references)) {
        struct link *link = hold->followers;

        hold->followers = link->next;
        link->follower->is_cancelled |= hold->is_cancelled;
        link->is_met = !hold->unmet;
        link->next = *work;
        *work = link;
    }
    if (!hold->references)
        free(hold);
}

/* Without recursion, since a chain may be as long as a queue. */
void holds_drop(struct hold *hold)
{
    struct link *work = NULL;

    if (hold)
        step(hold, &work);
    while (work) {
        struct link *link = work;

        work = link->next;
        if (link->is_met)
            link->follower->unmet--;
        step(link->follower, &work);
        free(link);
    }
}

void holds_follow(struct hold *follower, struct hold *other)
{
    if (!follower || !other)
        return;
    follower->is_cancelled |= other->is_cancelled;
    if (!other->unmet)
        return;

    struct link *link = state_allocate(sizeof *link);
    if (!link)
        return;
    link->follower = holds_keep(follower);
    link->next = other->followers;
    other->followers = link;
    follower->unmet++;
}

void holds_meet(struct hold *hold, bool is_cancelled)
{
    if (!hold)
        return;
    hold->is_cancelled |= is_cancelled;
    hold->unmet--;
    holds_drop(holds_keep(hold));
}

void holds_join(struct hold **hold, struct hold *other)
{
    struct hold *old = *hold;

    if (other == old || holds_judge(other) == PENDING_FREE)
        return;
    if (holds_judge(old) == PENDING_FREE) {
        *hold = holds_keep(other);
    } else {
        *hold = holds_new();
        holds_follow(*hold, old);
        holds_follow(*hold, other);
        holds_meet(*hold, false);
    }
    holds_drop(old);
}

enum pending_verdict holds_judge(const struct hold *hold)
{
    if (!hold)
        return PENDING_FREE;
    if (hold->is_cancelled)
        return PENDING_CANCELLED;
    if (hold->unmet)
        return PENDING_HELD;
    return PENDING_FREE;
}
