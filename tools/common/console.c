#include "console.h"

#include "os_output.h"
#include "string_list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const char console_lacks_tools[] = "this clshim was built without its tools. Install the headers "
                                   "of jsmn and xxHash, and build it with -Dtools=enabled";

static void print(FILE *stream, const char *prefix, const char *line)
{
    static char buffer[LONGEST_TEXT];
    struct text text = TEXT_IN(buffer);

    text_add_escaped(&text, line);
    (void)fprintf(stream, "%s%s\n", prefix, text_string(&text));
}

void say(const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    print(stdout, "", format_list(pattern, args));
    va_end(args);
}

int complain(int status, const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    print(stderr, "clshim: ", format_list(pattern, args));
    va_end(args);
    return status;
}

int usage_error(const char *message)
{
    return complain(EXIT_USAGE, "%s. See clshim --help", message);
}

int finish_output(int status)
{
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    return complain(status ? status : EXIT_PROBLEMS, "cannot write to standard output%s%s",
                    errno ? ": " : "", errno ? strerror(errno) : "");
}

void complain_of_report(const struct report *record)
{
    char line[4096];
    struct text text = TEXT_IN(line);

    report_describe(record, &text);
    complain(0, "%s", text_string(&text));
}

void show_progress(const char *words)
{
    struct os_output *terminal = os_output_stderr();
    struct cause cause;
    char line[80];
    struct text text = TEXT_IN(line);

    text_add(&text, "\r\x1b[K");
    text_add_escaped(&text, words);
    if (os_output_is_terminal(terminal))
        os_output_write(terminal, line, text.length, &cause);
}

void say_json(struct json_out *out)
{
    if (out->has_failed)
        exit(complain(EXIT_PROBLEMS, "memory ran short"));
    puts(out->data);
    free(out->data);
}
