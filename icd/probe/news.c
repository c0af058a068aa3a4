#include "news.h"

#include "os_program.h"
#include "text.h"

#include <stdatomic.h>

enum {
    MOST_NAMES = 16384
};

static _Atomic uint64_t hashes[MOST_NAMES];

static bool is_news(enum probe_kind kind, const char *name)
{
    uint64_t hash = text_hash(kind, name, strlen(name)) | 1;

    for (size_t i = 0; i < MOST_NAMES; i++) {
        uint64_t known = 0;

        if (atomic_compare_exchange_strong(&hashes[(hash + i) % MOST_NAMES], &known, hash))
            return true;
        if (known == hash)
            return false;
    }
    return false;
}

void news_tell(enum probe_kind kind, const char *name)
{
    char line[NEWS_LONGEST_NAME + 64];
    struct text text = TEXT_IN(line);

    if (strlen(name) > NEWS_LONGEST_NAME || strpbrk(name, "\t\r\n") || !is_news(kind, name))
        return;
    text_add_format(&text, "\n" PROBE_MARK "%c0\t%s\t\t\n", (char)kind, name);
    os_program_say(text_string(&text));
}
