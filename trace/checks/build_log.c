#include "build_log.h"

#include "formats/formats.h"
#include "heap.h"
#include "hints/questions.h"
#include "text.h"

enum {
    MOST_DEVICES = 64,
    MOST_LOG_LINES = 200,
    LARGEST_TEXT = 16 * 1024 * 1024,
};

struct source {
    const char *text; /* NULL if there is none, or its lines have other numbers */
    bool has_includes;
};

/* What compilers call a source that came from no file. */
static bool names_the_source(const char *name, size_t length)
{
    static const char patterns[][16] = {"<*>", "tempfile_*", "input.cl", "CompileSource",
                                        "OCL*.cl"};
    char last[64];
    struct text text = TEXT_IN(last);

    for (size_t i = 0; i < length; i++) {
        text_add_char(&text, name[i]);
        if (strchr("/\\ ", name[i]))
            text.length = 0;
    }
    text_string(&text);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (text_matches(patterns[i], last))
            return true;
    }
    return strspn(last, "0123456789") == text.length;
}

/* The number in "file:number:column", if that file is the program's source; or else 0. */
static unsigned long line_pointed_at(const char *line, size_t length, const struct source *source)
{
    for (size_t at = 1; at < length; at++) {
        if (line[at] != ':' || line[at + 1] < '1' || line[at + 1] > '9')
            continue;

        char *end;
        unsigned long number = strtoul(line + at + 1, &end, 10);
        if (end[0] != ':' || end[1] < '0' || end[1] > '9')
            continue;

        bool is_header = at > 2 && memcmp(line + at - 2, ".h", 2) == 0;
        bool is_ours = !is_header;
        if (source->has_includes)
            is_ours = names_the_source(line, at);
        if (!is_ours)
            return 0;
        return number;
    }
    return 0;
}

/* Clang may quote the line itself, in what follows. */
static void write_source(const struct trace_event *call, const char *source, unsigned long number,
                         const char *following)
{
    for (unsigned long i = 1; source && i < number; i++) {
        source = strchr(source, '\n');
        if (source)
            source++;
    }
    if (!source)
        return;

    size_t length = strcspn(source, "\r\n");
    if (length && !text_find(following, strcspn(following, "\r\n"), source, length))
        formats_note(call, "source", "%lu | %.*s", number, (int)length, source);
}

static void write_log(const struct trace_event *call, const char *log, const struct source *source)
{
    for (int lines = 0; *log; lines++) {
        size_t length = strcspn(log, "\r\n");
        unsigned long number = line_pointed_at(log, length, source);

        if (lines == MOST_LOG_LINES) {
            formats_note(call, "build_log", "...");
            return;
        }
        formats_chosen.note(call, "build_log", log, length);
        log += length + strspn(log + length, "\r\n");
        if (number)
            write_source(call, source->text, number, log);
    }
}

/* The log for a device or, without one, the source. For the caller to free; NULL if there is none.
 */
static char *ask_text(const struct trace_event *call, cl_program program, cl_device_id device)
{
    enum api_slot slot = API_clGetProgramInfo;
    cl_uint name = CL_PROGRAM_SOURCE;

    if (device) {
        slot = API_clGetProgramBuildInfo;
        name = CL_PROGRAM_BUILD_LOG;
    }

    size_t size = question_ask(call, slot, program, device, name, 0, NULL);
    if (size <= 1 || size >= LARGEST_TEXT)
        return NULL;

    char *text = heap_zeroed(size + 1, 1);
    if (text)
        question_ask(call, slot, program, device, name, size, text);
    return text;
}

static bool has_directive(const char *text, const char *name)
{
    for (; (text = strchr(text, '#')); text++) {
        if (text_starts_with(text + 1 + strspn(text + 1, " \t"), name))
            return true;
    }
    return false;
}

void build_log_write(const struct trace_event *call, cl_program program)
{
    cl_device_id devices[MOST_DEVICES] = {NULL};

    if (!question_ask(call, API_clGetProgramInfo, program, NULL, CL_PROGRAM_DEVICES, sizeof devices,
                      (void *)devices))
        return;

    char *text = ask_text(call, program, NULL);
    struct source source = {.has_includes = text && has_directive(text, "include")};
    if (text && !has_directive(text, "line") && !has_directive(text, "1"))
        source.text = text;
    for (size_t i = 0; i < MOST_DEVICES && devices[i]; i++) {
        char *log = ask_text(call, program, devices[i]);

        if (log)
            write_log(call, log, &source);
        free(log);
    }
    free(text);
}
