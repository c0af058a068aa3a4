#include "words.h"

#include "lasting.h"
#include "text.h"

#include <stdatomic.h>

enum {
    BUCKETS = 4096
};

struct word {
    const struct word *next;
    char text[];
};

typedef _Atomic(const struct word *) bucket;

static _Atomic(bucket *) buckets;

static bucket *bucket_of(const char *bytes, size_t size)
{
    bucket *none = NULL;

    if (!buckets)
        atomic_compare_exchange_strong(&buckets, &none, lasting_get(BUCKETS * sizeof(bucket)));
    if (!buckets)
        return NULL;
    return buckets + text_hash(0, bytes, size) % BUCKETS;
}

const char *words_keep(const char *bytes, size_t size)
{
    if (size > WORDS_LONGEST)
        size = WORDS_LONGEST;

    bucket *list = bucket_of(bytes, size);
    struct word *fresh = NULL;
    while (list) {
        const struct word *first = *list;

        for (const struct word *word = first; word; word = word->next) {
            if (strncmp(word->text, bytes, size) == 0 && strlen(word->text) == size)
                return word->text;
        }
        if (!fresh && !(fresh = lasting_get(sizeof *fresh + size + 1)))
            break;
        memcpy(fresh->text, bytes, size);
        fresh->next = first;
        if (atomic_compare_exchange_strong(list, &first, fresh))
            return fresh->text;
    }
    return NULL;
}
