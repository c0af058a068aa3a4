#include "examination.h"

#include "heap.h"
#include "launches/check/unset_memory.h"
#include "launches/worker/worker.h"
#include "non_finite.h"
#include "stray_reads.h"
#include "stray_writes.h"

struct work {
    struct work *older;
    struct zones zones;
    struct results results;
    struct inquiry inquiry;
    struct damage *damage, *damage_with_zeros;
    bool has_poison_written; /* a poisoned run changed more of a pad than the run with zeros */
};

static struct work *newest;

static const char *open_work(struct work *work, const struct subject *subject, struct layout layout)
{
    const char *fault = zones_open(&work->zones, subject, layout);
    size_t count = work->zones.count + 1;

    work->damage = heap_zeroed(count, sizeof *work->damage);
    work->damage_with_zeros = heap_zeroed(count, sizeof *work->damage);
    work->inquiry = (struct inquiry){.zones = &work->zones,
                                     .results = &work->results,
                                     .poisoned = heap_zeroed(count, sizeof(part_set)),
                                     .blamed = heap_zeroed(count, sizeof(part_set))};
    if (!work->damage || !work->damage_with_zeros || !work->inquiry.poisoned ||
        !work->inquiry.blamed)
        return "memory ran short";
    return fault;
}

static void close_work(struct work *work)
{
    results_close(&work->results);
    zones_close(&work->zones);
    free(work->damage);
    free(work->damage_with_zeros);
    free(work->inquiry.poisoned);
    free(work->inquiry.blamed);
    free(work);
}

void examinations_release(void)
{
    while (newest) {
        struct work *older = newest->older;

        close_work(newest);
        newest = older;
    }
}

static enum fate run_with(struct work *work, enum poison poison)
{
    return poison_trial_run_twice(
        &work->zones, (struct poison_trial){.poison = poison, .poisoned = work->inquiry.poisoned});
}

static void run_with_poisons(struct work *work)
{
    memset(work->inquiry.poisoned, ALL_PARTS, work->zones.count);
    for (enum poison poison = POISON_NAN; poison < POISONS; poison++) {
        if (run_with(work, poison) != FATE_RAN) {
            work->inquiry.fatal_poison = poison;
            return;
        }
        work->has_poison_written |= stray_writes_note(&work->zones, work->damage);
        results_mark(&work->results, poison);
    }
}

/* A poison that is used as an index may send a write into a pad, which is no second fault. So the
 * pads are watched again, with zeros in unset memory and in the pads that are only read. */
static void watch_pads_again(struct work *work)
{
    for (size_t i = 0; i < work->zones.count; i++) {
        part_set pads = 0;

        for (enum part side = PART_BEFORE; side <= PART_AFTER; side++) {
            if (work->damage[i].sides[side].to || !(work->inquiry.blamed[i] & PART_BIT(side)))
                pads |= PART_BIT(side);
        }
        work->inquiry.poisoned[i] = pads;
        work->damage[i] = work->damage_with_zeros[i];
    }
    for (enum poison poison = POISON_NAN; poison < POISONS; poison++) {
        if (run_with(work, poison) != FATE_RAN)
            return;
        stray_writes_note(&work->zones, work->damage);
    }
}

static void judge(struct work *work, struct examination *examination)
{
    struct finding_list reads = {0};

    run_with_poisons(work);
    results_drop_harmless(&work->results);
    examination->has_overflowed = stray_writes_overflow(&work->zones, work->damage);
    if (!stray_writes_overflow(&work->zones, work->damage_with_zeros))
        stray_reads_judge(&work->inquiry, &reads);
    if (work->has_poison_written || work->inquiry.fatal_poison != POISON_ZERO)
        watch_pads_again(work);
    stray_writes_judge(&work->zones, work->damage, &examination->findings);
    for (size_t i = 0; i < reads.count; i++)
        finding_list_add(&examination->findings, &reads.items[i]);
    finding_list_free(&reads);
}

static const char *rehearse(struct work *work, struct examination *examination)
{
    struct finding note;

    examination->fate = run_with(work, POISON_ZERO);
    if (examination->fate != FATE_RAN)
        return poison_trials_refusal();
    stray_writes_note(&work->zones, work->damage);
    stray_writes_note(&work->zones, work->damage_with_zeros);

    bool is_noted = non_finite_find(&work->zones, &note);
    if (!results_open(&work->results, &work->zones))
        return "memory ran short";
    judge(work, examination);

    /* A kernel at fault may have made it from the zeros that it should not have read. */
    if (is_noted && !finding_list_has_fault(&examination->findings))
        finding_list_add(&examination->findings, &note);
    return poison_trials_refusal();
}

struct examination examine(const struct subject *subject, struct layout layout, uint64_t file)
{
    struct examination examination = {0};
    struct work *work = heap_zeroed(1, sizeof *work);

    if (!work)
        return (struct examination){.fate = FATE_REFUSED, .refusal = "memory ran short"};
    work->older = newest;
    newest = work;
    examination.refusal = open_work(work, subject, layout);
    if (!examination.refusal)
        examination.refusal = rehearse(work, &examination);
    if (examination.refusal)
        examination.fate = FATE_REFUSED;

    /* A result that varies may have landed elsewhere in the program's own run. */
    bool is_known = file && examination.fate == FATE_RAN && !work->results.unsteady_zone;
    for (size_t i = 0; is_known && i < work->zones.count; i++)
        unset_memory_keep(worker.scratch, file, i, results_left_unset(&work->results, i));
    return examination;
}
