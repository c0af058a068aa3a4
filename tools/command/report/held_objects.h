/* Follows the references that a JSON trace's calls make and give up, to list what is left. */
#pragma once

#include "common/json_reader.h"
#include "map.h"
#include "totals/sheets.h"

/* A zeroed one is empty. Its memory grows with the objects that are held at once. */
struct held_objects {
    struct map by_key;
    struct held_object *first, *last;
    bool has_lost_svm; /* a list of freed pointers was cut short */
};

/* For a call that has returned. The names are from words_keep. */
void held_objects_add_call(struct held_objects *held, struct json_value record,
                           const char *function, const char *driver);

void held_objects_write(const struct held_objects *held, const struct sheet *sheet);
