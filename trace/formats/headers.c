#include "headers.h"

#include "events/devices.h"
#include "events/setup.h"
#include "parts.h"
#include "totals/sheets.h"

static const char *or_empty(const char *text)
{
    if (!text)
        return "";
    return text;
}

void headers_text_devices(struct trace_thread *thread, const struct icd_platform *platform)
{
    const struct device_list *devices = devices_of(platform);
    struct sheet sheet = {parts_text_line, thread};

    for (size_t i = 0; devices && i < devices->count; i++)
        sheets_line(&sheet, "# device of %s: %s", platform->driver->tag, devices->names[i]);
}

void headers_text(struct trace_thread *thread, struct icd_platform **platforms, size_t count)
{
    struct sheet sheet = {parts_text_line, thread};

    for (size_t i = 0; i < count; i++) {
        const struct icd_platform *platform = platforms[i];
        const struct driver *driver = platform->driver;
        const char *joint = "";

        if (driver->isolation)
            joint = "; isolated, because ";
        sheets_line(&sheet, "# [%s] %s: %s, %s%s%s", driver->tag, driver->path,
                    or_empty(platform->name), or_empty(platform->version_text), joint,
                    or_empty(driver->isolation));
        headers_text_devices(thread, platform);
    }
    sheets_line(&sheet, "# clshim " CLSHIM_VERSION " in process %lu from %s: %s",
                (unsigned long)thread->pid, trace_setup.time, or_empty(trace_setup.command));
}

static void add_devices(struct record *record, const struct device_list *devices)
{
    record_add(record, ",\"devices\":[");
    for (size_t i = 0; i < devices->count && !record_is_full(record); i++) {
        if (i)
            record_comma(record);
        record_string(record, devices->names[i], strlen(devices->names[i]), false);
    }
    record_add(record, "]");
}

/* Returns how many of the platforms fitted, which is at least one. */
static size_t add_drivers(struct record *record, struct icd_platform **platforms, size_t count)
{
    size_t done = 0;

    do {
        const struct icd_platform *platform = platforms[done];

        if (done)
            record_comma(record);
        record_add(record, "{\"driver\":\"");
        parts_tag(record, tags_of(platform));
        record_add(record, "\"");
        parts_member(record, "library", platform->driver->path);
        parts_member(record, "platform", platform->name);
        parts_member(record, "version", platform->version_text);
        if (platform->driver->isolation)
            parts_member(record, "isolated", platform->driver->isolation);
        if (devices_of(platform))
            add_devices(record, devices_of(platform));
        record_add(record, "}");
    } while (++done < count && record_length(record) < RECORD_FULL - RECORD_STRING_LIMIT);
    return done;
}

void headers_json(const struct json_header *header, struct trace_thread *thread,
                  struct icd_platform **platforms, size_t count)
{
    size_t done = 0;

    do {
        struct record *record = output_open(&thread->writer);

        if (!record)
            return;
        record_add(record, header->start);
        record_number(record, thread->pid);
        record_add(record, header->middle);
        record_add(record, "\"drivers\":[");
        if (count)
            done += add_drivers(record, platforms + done, count - done);
        record_add(record, "],\"clshim\":\"" CLSHIM_VERSION "\"");
        parts_member(record, "time", trace_setup.time);
        parts_member(record, "command", trace_setup.command);
        if (trace_setup.is_filtered)
            record_add(record, ",\"filtered\":true");
        record_add(record, header->end);
        output_close(&thread->writer, record);
    } while (done < count);
}
