#include "profile.h"

#include "formats/formats.h"
#include "os_lock.h"
#include "profile_file.h"
#include "totals/sheets.h"
#include "totals/words.h"

static struct os_lock lock;
static struct totals totals;
static uint64_t missed;
static bool is_forked;

static void add(const struct totals_row *sample)
{
    if (!os_lock_take_patiently(&lock))
        return;

    struct totals_row *row = totals_add(&totals, sample);
    if (row)
        profile_file_update(row);
    if (row && row->kind == TOTALS_COMMAND && missed)
        profile_file_set_missed(--missed);
    os_lock_drop(&lock);
}

void profile_expect_command(void)
{
    if (!os_lock_take_patiently(&lock))
        return;
    profile_file_set_missed(++missed);
    os_lock_drop(&lock);
}

void profile_add_command(const struct device_span *span)
{
    add(&(struct totals_row){
        .kind = TOTALS_COMMAND,
        .driver = span->tag->name,
        .device = span->device,
        .name = span->name,
        .sums.count = 1,
        .sums.untimed = span->clock == SPAN_CLOCK_NONE,
        .sums.by_host = span->clock == SPAN_CLOCK_HOST,
        .sums.total_ns = span->duration_ns,
        .sums.worst_ns = span->duration_ns,
        .sums.bytes = span->bytes,
        .sums.sizes = span->sizes,
    });
}

void profile_add_build(const struct trace_event *call)
{
    const void *program = event_pointer(call, 0);
    const char *label = NULL;

    if (call->index == API_clLinkProgram)
        program = (void *)(uintptr_t)call->result;

    const struct object_name *name = event_find(call, program);
    if (name && name->serial <= TOTALS_MOST_BUILDS)
        label = words_keep(name->label, name->length);
    if (!label)
        label = totals_other_programs;
    add(&(struct totals_row){
        .kind = TOTALS_BUILD,
        .driver = call->tag->name,
        .name = label,
        .sums = {.count = 1, .total_ns = call->duration_ns, .worst_ns = call->duration_ns},
    });
}

void profile_write(struct trace_thread *thread)
{
    struct sheet sheet = {formats_chosen.line, thread};

    if (!os_lock_take_patiently(&lock))
        return;
    if (totals.first || missed || !is_forked)
        sheets_process(&sheet, thread->pid, &totals, missed);
    profile_file_set_printed();
    os_lock_drop(&lock);
}

struct json_text {
    struct text text;
    size_t size; /* of all that was added, whether or not it fitted */
};

static void put(struct json_text *out, const char *bytes, size_t size)
{
    text_add_bytes(&out->text, bytes, size);
    out->size += size;
}

static COMPILER_PRINTF(2, 3) void put_format(struct json_text *out, const char *format, ...)
{
    char part[192];
    struct text text = TEXT_IN(part);
    va_list args;

    va_start(args, format);
    text_add_vformat(&text, format, args);
    va_end(args);
    put(out, part, text.length);
}

static void put_member(struct json_text *out, const char *name, const char *value)
{
    put_format(out, ",\"%s\":\"", name);
    for (size_t left = strlen(value); left;) {
        char part[8];
        struct text text = TEXT_IN(part);
        size_t taken = text_add_quoted(&text, value, left, true);

        put(out, part, text.length);
        value += taken;
        left -= taken;
    }
    put(out, "\"", 1);
}

static void put_row(struct json_text *out, const struct totals_row *row)
{
    static const char truths[][6] = {"false", "true"};
    const struct totals_sums *sums = &row->sums;

    put_format(out, "{\"count\":%llu,\"total_ns\":%llu,\"bytes\":%llu,\"untimed\":%llu",
               (unsigned long long)sums->count, (unsigned long long)sums->total_ns,
               (unsigned long long)sums->bytes, (unsigned long long)sums->untimed);
    put_format(out, ",\"host_clock\":%s", truths[sums->by_host > 0]);
    if (row->kind == TOTALS_BUILD) {
        put_format(out, ",\"kind\":\"build\",\"device\":null");
    } else {
        put_member(out, "kind", "command");
        put_member(out, "device", row->device);
    }
    put_member(out, "driver", row->driver);
    put_member(out, "name", row->name);
    put(out, "}", 1);
}

size_t profile_as_json(char *out, size_t room)
{
    char none[1];
    struct json_text json = {.text = {none, 0, 0}};

    if (out)
        json.text = (struct text){out, 0, room};
    if (!os_lock_take_patiently(&lock))
        return 0;
    put_format(&json, "{\"missed\":%llu,\"rows\":[", (unsigned long long)missed);
    for (const struct totals_row *row = totals.first; row; row = row->next) {
        put_row(&json, row);
        if (row->next)
            put(&json, ",", 1);
    }
    os_lock_drop(&lock);
    put(&json, "]}", sizeof "]}");
    return json.size;
}

/* A child counts its own work only. */
void profile_after_fork_in_child(void)
{
    os_lock_recover(&lock);
    totals = (struct totals){0};
    missed = 0;
    is_forked = true;
    profile_file_after_fork_in_child();
}
