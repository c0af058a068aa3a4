#include "report.h"

#include <stdatomic.h>

enum {
    LONGEST_SUBJECT = 1024
};

/* The words lie end to end in one object and are found by their offsets, since a table of pointers
 * would have to be relocated in every process. */
static const struct words {
#define ROW(kind, level, skips, message, remedy)                                                   \
    char name_##kind[sizeof #kind], message_##kind[sizeof(message)], remedy_##kind[sizeof(remedy)];
#include "reports.def"
} words = {
#define ROW(kind, level, skips, message, remedy) #kind, message, remedy,
#include "reports.def"
};

static const struct wording {
    enum report_level level;
    bool skips;
    uint16_t name, message, remedy;
} wordings[] = {
#define ROW(kind, level, skips, message, remedy)                                                   \
    {REPORT_##level, skips, offsetof(struct words, name_##kind),                                   \
     offsetof(struct words, message_##kind), offsetof(struct words, remedy_##kind)},
#include "reports.def"
};

static _Atomic(report_listener *) current_listener;
static atomic_int current_level;

static const char *word_at(uint16_t offset)
{
    return (const char *)&words + offset;
}

void report_listen(enum report_level level, report_listener *listener)
{
    current_level = (int)level;
    current_listener = listener;
}

bool report_wants(enum report_level level)
{
    return current_listener && (int)level <= current_level;
}

void report_send(enum report_kind kind, const char *where, const char *what, const char *cause)
{
    if (report_wants(wordings[kind].level))
        current_listener(&(struct report){kind, wordings[kind].level, where, what, cause});
}

void report_as_warning(enum report_kind kind, const char *where, const char *what,
                       const char *cause)
{
    if (report_wants(REPORT_WARN))
        current_listener(&(struct report){kind, REPORT_WARN, where, what, cause});
}

bool report_format(enum report_kind kind, const char *where, const char *what, const char *format,
                   ...)
{
    char cause[1024];
    struct text text = TEXT_IN(cause);
    va_list args;

    if (!report_wants(wordings[kind].level))
        return false;
    va_start(args, format);
    text_add_vformat(&text, format, args);
    va_end(args);
    return report(kind, where, what, text_string(&text));
}

/* So that an overlong name leaves room for the reason. */
static void add_subject(struct text *text, const char *subject)
{
    size_t length = strlen(subject);

    text_add_escaped_bytes(text, subject, length < LONGEST_SUBJECT ? length : LONGEST_SUBJECT);
    text_add(text, length > LONGEST_SUBJECT ? "..." : "");
}

static void expand(const char *pattern, const struct report *record, struct text *text)
{
    for (; *pattern; pattern++) {
        if (*pattern != '%')
            text_add_char(text, *pattern);
        else if (*++pattern == 'w')
            add_subject(text, record->what ? record->what : "");
        else
            text_add_escaped(text, record->cause ? record->cause : "");
    }
}

void report_message(const struct report *record, struct text *text)
{
    expand(word_at(wordings[record->kind].message), record, text);
}

void report_remedy(const struct report *record, struct text *text)
{
    expand(word_at(wordings[record->kind].remedy), record, text);
}

const char *report_name(enum report_kind kind)
{
    return word_at(wordings[kind].name);
}

void report_describe(const struct report *record, struct text *text)
{
    const struct wording *wording = &wordings[record->kind];

    if (record->where) {
        add_subject(text, record->where);
        text_add(text, ": ");
    }
    if (wording->skips)
        text_add(text, "skipped: ");
    report_message(record, text);
    if (*word_at(wording->remedy)) {
        text_add(text, ". ");
        report_remedy(record, text);
    }
}
