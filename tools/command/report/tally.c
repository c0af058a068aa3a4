#include "tally.h"

#include "heap.h"
#include "totals/words.h"

enum {
    MOST_RUNS_LISTED = 20,
    MOST_OPEN_CALLS = 4096,
};

/* NULL if the member is no string. */
static const char *name_in(struct json_value object, const char *member)
{
    char name[WORDS_LONGEST + 1];
    struct text text = TEXT_IN(name);

    if (!json_string(json_member(object, member), &text))
        return NULL;
    return words_keep(name, text.length);
}

static bool add_header(struct tally *tally, struct json_value record, const struct sheet *sheet)
{
    char line[2 * WORDS_LONGEST];
    struct text text = TEXT_IN(line);

    text_add_format(&text, "# process %llu", (unsigned long long)json_number_of(record, "pid"));
    if (json_member(record, "time").document) {
        text_add(&text, " from ");
        json_string(json_member(record, "time"), &text);
        text_add(&text, ": ");
        json_string(json_member(record, "command"), &text);
    }

    uint64_t run = text_hash(0, line, text.length);
    if (run != tally->last_run && ++tally->runs <= MOST_RUNS_LISTED)
        sheets_line(sheet, "%s", text_string(&text));
    tally->last_run = run;
    tally->is_filtered |= json_is(json_member(record, "filtered"), "true");
    return true;
}

static void write_key(struct json_value record, struct text *key)
{
    text_add_format(key, "%llu/%llu", (unsigned long long)json_number_of(record, "pid"),
                    (unsigned long long)json_number_of(record, "seq"));
    text_string(key);
}

static bool open_call(struct tally *tally, struct json_value record)
{
    struct open_call call = {
        .function = name_in(record, "function"),
        .driver = name_in(record, "driver"),
        .kernel = name_in(record, "kernel_name"),
        .pid = json_number_of(record, "pid"),
        .tid = json_number_of(record, "tid"),
        .next = tally->first_open,
    };

    /* A record that was being written when its process died may end anywhere. */
    if (!call.function || !call.driver || !json_number_of(record, "seq"))
        return true;
    write_key(record, &TEXT_IN(call.key));
    if (tally->open_count == MOST_OPEN_CALLS || map_get_name(&tally->open_calls, call.key))
        return true;

    struct open_call *kept = heap_get(sizeof *kept);
    if (kept)
        *kept = call;
    if (!kept || !map_put_name(&tally->open_calls, kept->key, kept)) {
        free(kept);
        return true;
    }
    if (kept->next)
        kept->next->previous = kept;
    tally->first_open = kept;
    tally->open_count++;
    return true;
}

static void close_call(struct tally *tally, struct json_value record)
{
    struct open_call wanted;

    write_key(record, &TEXT_IN(wanted.key));

    struct open_call *call = map_get_name(&tally->open_calls, wanted.key);
    if (!call)
        return;
    map_remove_name(&tally->open_calls, call->key);
    if (call->previous)
        call->previous->next = call->next;
    else
        tally->first_open = call->next;
    if (call->next)
        call->next->previous = call->previous;
    tally->open_count--;
    free(call);
}

static void add_build(struct tally *tally, struct totals_row row, struct json_value program)
{
    char label[64];
    struct text text = TEXT_IN(label);

    json_string(program, &text);

    const char *sign = strchr(text_string(&text), '#');
    bool has_row = sign && strtoul(sign + 1, NULL, 10) <= TOTALS_MOST_BUILDS;
    row.kind = TOTALS_BUILD;
    row.name = NULL;
    if (has_row)
        row.name = words_keep(label, text.length);
    if (!row.name)
        row.name = totals_other_programs;
    totals_add(&tally->totals, &row);
}

static bool add_call(struct tally *tally, struct json_value record)
{
    struct json_value status = json_member(record, "status");
    struct totals_row row = {
        .kind = TOTALS_CALL,
        .driver = name_in(record, "driver"),
        .name = name_in(record, "function"),
        .sums.count = 1,
        .sums.errors = !json_is(status, "CL_SUCCESS"),
    };

    if (!status.document || json_number(status, &(uint64_t){0}))
        return open_call(tally, record);
    if (!row.driver || !row.name ||
        !json_number(json_member(record, "duration_ns"), &row.sums.total_ns))
        return false;
    row.sums.worst_ns = row.sums.total_ns;
    totals_add(&tally->totals, &row);
    if (tally->first_open)
        close_call(tally, record);
    if (!tally->is_filtered)
        held_objects_add_call(&tally->held, record, row.name, row.driver);
    tally->has_commands |= text_starts_with(row.name, "clEnqueue");
    if (strcmp(row.name, "clLinkProgram") == 0)
        add_build(tally, row, json_member(record, "result"));
    else if (strcmp(row.name, "clBuildProgram") == 0 || strcmp(row.name, "clCompileProgram") == 0)
        add_build(tally, row, json_member(json_member(record, "args"), "program"));
    return true;
}

static unsigned read_sizes(struct json_value list, uint64_t *sizes)
{
    unsigned count = 0;

    for (list = json_first(list); count < 3 && json_number(list, &sizes[count]); count++)
        list = json_next(list);
    return count;
}

static bool add_command(struct tally *tally, struct json_value record)
{
    struct totals_row row = {
        .kind = TOTALS_COMMAND,
        .driver = name_in(record, "driver"),
        .device = name_in(record, "device"),
        .name = name_in(record, "name"),
        .sums.count = 1,
        .sums.bytes = json_number_of(record, "bytes"),
        .sums.untimed = json_is(json_member(record, "clock"), "none"),
        .sums.by_host = json_is(json_member(record, "clock"), "host"),
    };

    if (!row.driver || !row.device || !row.name)
        return false;
    if (!row.sums.untimed && !json_number(json_member(record, "duration_ns"), &row.sums.total_ns))
        return false;
    row.sums.worst_ns = row.sums.total_ns;
    row.sums.sizes.dimensions =
        read_sizes(json_member(record, "global_work_size"), row.sums.sizes.global);
    read_sizes(json_member(record, "local_work_size"), row.sums.sizes.local);
    totals_add(&tally->totals, &row);
    tally->has_times = true;
    return true;
}

bool tally_add(struct tally *tally, struct json_value record, const struct sheet *sheet)
{
    struct json_value type = json_member(record, "type");

    if (!type.document)
        return false;
    tally->records++;
    if (json_is(type, "call"))
        return add_call(tally, record);
    if (json_is(type, "begin"))
        return open_call(tally, record);
    if (json_is(type, "command"))
        return add_command(tally, record);
    return !json_is(type, "header") || add_header(tally, record, sheet);
}

static void write_open_call(const struct open_call *call, const struct sheet *sheet)
{
    const char *joint = "", *kernel = "";

    if (call->kernel) {
        joint = " of ";
        kernel = call->kernel;
    }
    sheets_line(sheet, "never returned: [%s] %s%s%s in %llu/%llu", call->driver, call->function,
                joint, kernel, (unsigned long long)call->pid, (unsigned long long)call->tid);
}

void tally_write(struct tally *tally, const struct sheet *sheet)
{
    if (tally->runs > MOST_RUNS_LISTED)
        sheets_line(sheet, "# and %llu more", (unsigned long long)tally->runs - MOST_RUNS_LISTED);
    totals_sort(&tally->totals);
    sheets_line(sheet, "# OpenCL calls");
    sheets_calls(sheet, &tally->totals);
    for (const struct open_call *call = tally->first_open; call; call = call->next)
        write_open_call(call, sheet);
    if (tally->is_filtered)
        sheets_line(sheet, "# Leaks are not listed, since the trace was filtered.");
    else
        held_objects_write(&tally->held, sheet);
    if (tally->has_times) {
        sheets_line(sheet, "# OpenCL profile");
        sheets_profile(sheet, &tally->totals);
    } else if (tally->has_commands) {
        sheets_line(sheet, "# %s.", sheets_advice);
    }
}
