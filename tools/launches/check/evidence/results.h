/* Which bytes of a kernel's results follow a poison.
 *
 * The run with zeros is the base. A byte that differs from it under a poison is a witness to that
 * poison, until it turns out to be a copy of an unset byte, padding, or to vary by itself. */
#pragma once

#include "poison.h"
#include "zones.h"

struct results {
    const struct zones *zones;
    struct zone_results *items;
    unsigned marked; /* a bit for each poison that has been run */

    /* A witness that has varied by itself; NULL if none has. */
    const struct zone *unsteady_zone;
    size_t unsteady_place;
};

/* Takes what the zones have just got as the base. False if memory is short. Close it either way. */
bool results_open(struct results *results, struct zones *zones);
void results_close(struct results *results);

/* After a run with that poison. */
void results_mark(struct results *results, enum poison poison);

/* After the last of those. Drops each byte that was what an unset byte would be in every run, and
 * keeps those for results_left_unset. Then drops the padding within elements. */
void results_drop_harmless(struct results *results);

/* As offsets in the zone's memory. */
const struct byte_ranges *results_left_unset(const struct results *results, size_t zone);

/* A round repeats the run with zeros and each that was marked, and confirms after each. That drops
 * the witnesses which do not do the same again. */
void results_begin_round(struct results *results);
void results_confirm(struct results *results, enum poison poison);
void results_end_round(struct results *results);

bool results_were_marked(const struct results *results, enum poison poison);
bool results_have_witness(const struct results *results, enum poison poison);

/* After a run with that poison in some places: whether one of its witnesses has changed. */
bool results_follow(const struct results *results, enum poison poison);
