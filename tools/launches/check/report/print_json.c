#include "print.h"

#include "common/console.h"

static void add_signed(struct json_out *out, const char *name, int64_t number)
{
    json_out_raw(out, name, format("%lld", (long long)number));
}

static void add_sizes(struct json_out *out, const char *name, const size_t *sizes, size_t count)
{
    if (count)
        json_out_sizes(out, name, sizes, count);
    else
        json_out_text(out, name, NULL);
}

static void add_texts(struct json_out *out, const char *name, struct strings texts)
{
    json_out_list(out, name);
    for (size_t i = 0; i < texts.count; i++)
        json_out_text(out, NULL, texts.items[i]);
    json_out_list_end(out);
}

static void add_argument(struct json_out *out, const struct check_entry *entry)
{
    const struct finding *finding = &entry->finding;

    if (finding->argument == FINDING_NO_ARGUMENT) {
        json_out_text(out, "argument", NULL);
        return;
    }
    if (*finding->name)
        json_out_text(out, "argument", finding->name);
    else
        json_out_text(out, "argument", format("%zu", finding->argument));
    json_out_number(out, "argument_index", finding->argument);
    json_out_number(out, "buffer_size", entry->buffer_size);
    json_out_number(out, "element_size", finding->element_size);
    json_out_list(out, "ranges");
    for (size_t i = 0; i < finding->span_count; i++) {
        const struct finding_span span = finding->spans[i];

        json_out_object(out, NULL);
        add_signed(out, "first_element", finding_element_of(span.first, finding->element_size));
        add_signed(out, "last_element", finding_element_of(span.last, finding->element_size));
        add_signed(out, "first_byte", span.first);
        add_signed(out, "last_byte", span.last);
        json_out_object_end(out);
    }
    json_out_list_end(out);
    json_out_flag(out, "exact", !finding->is_inexact);
}

static void add_source(struct json_out *out, const struct source_place *source)
{
    if (!source->line) {
        json_out_text(out, "source", NULL);
        json_out_text(out, "why_no_source", source->why_unknown);
        return;
    }
    json_out_object(out, "source");
    json_out_text(out, "file", source->file);
    json_out_number(out, "line", source->line);
    json_out_text(out, "text", source->text);
    json_out_text(out, "message", source->message);
    json_out_object_end(out);
}

static void add_entry(struct json_out *out, const struct check_entry *entry)
{
    static const char *const effects[EFFECTS] = {[EFFECT_CHANGES_RESULT] = "changes_result",
                                                 [EFFECT_CRASHES] = "crashes",
                                                 [EFFECT_HANGS] = "hangs"};
    static const char *const atomics[ATOMICS_ANSWERS] = {"null", "false", "true"};
    const struct finding *finding = &entry->finding;

    json_out_object(out, NULL);
    json_out_text(out, "kernel", entry->kernel);
    json_out_number(out, "launch", entry->number);
    json_out_text(out, "kind", finding_kind_name(finding->kind));
    add_argument(out, entry);
    add_sizes(out, "global", entry->global, entry->dimensions);
    add_sizes(out, "local", entry->local, (size_t)entry->has_local * entry->dimensions);
    add_sizes(out, "offset", entry->offset, (size_t)entry->has_offset * entry->dimensions);
    json_out_text(out, "device", entry->device);
    json_out_number(out, "later_launches", entry->later);
    if (finding->effect != EFFECT_NONE)
        json_out_text(out, "effect", effects[finding->effect]);
    if (finding->kind == FINDING_CRASHES)
        json_out_text(out, "reason", entry->crash);
    if (finding->kind == FINDING_NOT_REPEATABLE)
        json_out_raw(out, "has_atomics", atomics[finding->atomics]);
    if (!finding_is_note(finding->kind)) {
        add_source(out, &entry->source);
        json_out_text(out, "reproducer", entry->reproducer);
    }
    json_out_object_end(out);
}

static void add_entries(struct json_out *out, const char *name, const struct check_entries *list)
{
    json_out_list(out, name);
    for (size_t i = 0; i < list->count; i++)
        add_entry(out, &list->items[i]);
    json_out_list_end(out);
}

static void add_coverage(struct json_out *out, const struct check_report *report)
{
    json_out_object(out, "counts");
    json_out_number(out, "checked", report->checked);
    json_out_number(out, "not_checked", report->not_checked);
    json_out_number(out, "not_sampled", report->not_sampled);
    json_out_number(out, "past_shapes", report->past_shapes);
    json_out_number(out, "left_out", check_report_left_out(report));
    json_out_object_end(out);
    json_out_list(out, "not_checked");
    for (size_t i = 0; i < report->gap_count; i++) {
        json_out_object(out, NULL);
        json_out_text(out, "kernel", report->gaps[i].kernel);
        json_out_text(out, "reason", report->gaps[i].reason);
        json_out_number(out, "launches", report->gaps[i].count);
        json_out_object_end(out);
    }
    json_out_list_end(out);
    add_texts(out, "cannot_see", check_report_blind_spots(report));
}

void check_print_json(const struct check_report *report)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_number(&out, "format", 1);
    json_out_flag(&out, "ok", check_report_is_ok(report));
    json_out_text(&out, "error", report->error);
    add_texts(&out, "devices", report->devices);
    add_entries(&out, "findings", &report->findings);
    add_entries(&out, "notes", &report->notes);
    add_entries(&out, "ignored", &report->ignored);
    add_coverage(&out, report);
    json_out_object_end(&out);
    say_json(&out);
}
