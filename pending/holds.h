/* The graph of what holds commands up. A hold is a count of conditions that are not met yet, each
 * of which is another hold or something that its owner is to report. NULL is a hold that holds
 * nothing. Call these with the model's lock. */
#pragma once

#include "verdict.h"

#include <stdbool.h>

struct hold;

/* One with a single condition, for the caller to meet. If memory is short, the model is marked as
 * incomplete, here and below. */
struct hold *holds_new(void);

struct hold *holds_keep(struct hold *hold);
void holds_drop(struct hold *hold);

/* Makes `*hold` stand for `other` as well. Those who have kept the old one are not affected. */
void holds_join(struct hold **hold, struct hold *other);

/* Gives a hold of holds_new a further condition. */
void holds_follow(struct hold *follower, struct hold *other);

/* Meets the condition of holds_new. What follows a cancelled hold is cancelled too. */
void holds_meet(struct hold *hold, bool is_cancelled);

enum pending_verdict holds_judge(const struct hold *hold);
