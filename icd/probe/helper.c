#include "helper.h"

#include "admit.h"
#include "devices.h"
#include "os_program.h"
#include "os_thread.h"
#include "roster.h"
#include "settings.h"
#include "slots.h"

#include <stdlib.h>

void helper_tame_loader(const char *loader)
{
    static const char *const settings[][2] = {
        {"CLSHIM_DRIVERS", "-*"}, {"CLSHIM_LAYERS", "-*"}, {"CLSHIM_PROBE", "0"},
        {"CLSHIM_TRACE", "0"},    {"CLSHIM_LOG", "off"},   {"CLSHIM_PROFILE", "0"},
        {"CLSHIM_SYNC", "0"},
    };
    enum os_load_fault fault;
    struct cause cause;

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        os_program_set(settings[i][0], settings[i][1]);
    os_library_open(loader, &fault, &cause);
}

void helper_begin(const char *loader)
{
    os_program_crash_quietly();
    os_thread_mark(true);
    if (loader)
        helper_tame_loader(loader);
}

/* The first newline ends whatever a driver has left unfinished. */
void helper_tell(struct probe_message message)
{
    static char line[PROBE_LONGEST_LINE];
    struct text text = TEXT_IN(line);

    text_add_format(&text, "\n" PROBE_MARK "%c%lu", (char)message.kind, message.number);
    for (size_t i = 0; i < PROBE_FIELDS; i++) {
        text_add_char(&text, '\t');
        if (message.fields[i])
            text_add_escaped(&text, message.fields[i]);
    }
    if (text.length == text.capacity)
        text.length--;
    text_add_char(&text, '\n');
    os_program_say(text_string(&text));
}

void helper_tell_stage(size_t driver, const char *words)
{
    helper_tell((struct probe_message){
        .kind = PROBE_STAGE, .number = (unsigned long)driver, .fields = {words}});
}

void helper_tell_report(const struct report *record)
{
    if (record->kind == REPORT_LONE)
        helper_tell_stage(strtoul(record->where, NULL, 10), "loading");
    if (record->level > REPORT_WARN && record->kind != REPORT_ISOLATED &&
        record->kind != REPORT_PLATFORM_DUPLICATE && record->kind != REPORT_LIBRARY_DUPLICATE)
        return;
    helper_tell((struct probe_message){.kind = PROBE_REPORT,
                                       .number = record->kind,
                                       .fields = {record->what, record->cause, record->where}});
}

struct candidates helper_read_drivers(char **arguments)
{
    struct candidates list = {0};

    for (size_t index = 0; arguments[0] && arguments[1]; index++, arguments += 2) {
        unsigned long traits = strtoul(arguments[0], NULL, 16);
        char digits[24];
        struct text source = TEXT_IN(digits);

        text_add_format(&source, "%zu", index);
        candidates_add_library(&list, arguments[1], text_string(&source));
        if (list.count <= index)
            _Exit(EXIT_FAILURE);

        struct candidate *candidate = &list.items[index];
        candidate->wish = (enum wish)(traits & PROBE_WISH_MASK);
        candidate->is_displaced = traits & PROBE_IS_DISPLACED;
        if (traits & PROBE_IS_SECOND_COPY)
            candidate->first_copy = text_copy("the program's own");
    }
    return list;
}

static void tell_counts(const struct icd_platform *platform)
{
    struct probe_message message = {.kind = PROBE_COUNTS};
    cl_uint counts[SURVEY_COUNTS];
    char digits[SURVEY_COUNTS][16];

    devices_count(platform, counts);
    for (size_t i = 0; i < SURVEY_COUNTS; i++) {
        struct text text = TEXT_IN(digits[i]);

        text_add_format(&text, "%u", (unsigned)counts[i]);
        message.fields[i] = text_string(&text);
    }
    helper_tell(message);
}

static void tell_devices(const struct icd_platform *platform)
{
    api_clGetDeviceInfo info = PLATFORM_CALL(platform, clGetDeviceInfo);
    cl_uint count;
    cl_device_id *devices = devices_list(platform, &count);

    for (cl_uint i = 0; i < count; i++) {
        struct seen_device seen = {0};

        info(devices[i], CL_DEVICE_TYPE, sizeof seen.type, &seen.type, NULL);
        info(devices[i], CL_DEVICE_NAME, sizeof seen.name - 1, seen.name, NULL);
        helper_tell((struct probe_message){
            .kind = PROBE_DEVICE, .number = (unsigned long)seen.type, .fields = {seen.name}});
    }
    free(devices);
}

void helper_try_together(const struct candidates *list)
{
    const struct driver_options options = {0};
    static struct settings settings;
    size_t count;

    settings_read(&settings);
    admit_begin(list, settings.of[SETTING_ISOLATE_SHARE].text);
    for (size_t i = 0; i < list->count; i++) {
        helper_tell_stage(i, "loading");
        admit_driver(&list->items[i], &options);
    }
    admit_finish(&options);

    struct icd_platform **platforms = roster_list(&count);
    for (size_t i = 0; i < count; i++) {
        helper_tell_stage(strtoul(platforms[i]->driver->source, NULL, 10), "listing its devices");
        tell_counts(platforms[i]);
        tell_devices(platforms[i]);
    }
}

void helper_finish(void)
{
    helper_tell((struct probe_message){.kind = PROBE_FINISHED});
    _Exit(EXIT_SUCCESS);
}
