#include "json_reader.h"

#include "heap.h"
#include "string_list.h"
#include "unicode.h"

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>
#include <limits.h>

enum {
    FIRST_ROOM = 256,
    REPLACEMENT = 0xFFFD,
};

static const struct json_value absent;

/* NULL unless it has that type. */
static const jsmntok_t *token_of(struct json_value value, jsmntype_t type)
{
    if (!value.document)
        return NULL;

    const jsmntok_t *token = (const jsmntok_t *)value.document->tokens + value.index;
    if (token->type == type)
        return token;
    return NULL;
}

static bool grow(struct json *document)
{
    unsigned room = document->room ? 2 * document->room : FIRST_ROOM;
    void *tokens = heap_resize(document->tokens, room * sizeof(jsmntok_t));

    if (!tokens)
        return false;
    document->tokens = tokens;
    document->room = room;
    return true;
}

struct json_value json_parse(struct json *document, const char *text, size_t size)
{
    struct json_value root = {document, 0};
    jsmn_parser parser;
    int count;

    if (size > INT_MAX / sizeof(jsmntok_t) || (!document->room && !grow(document)))
        return absent;
    jsmn_init(&parser);
    do
        count = jsmn_parse(&parser, text, size, document->tokens, document->room);
    while (count == JSMN_ERROR_NOMEM && grow(document));
    document->text = text;
    document->count = 0;
    if (count <= 0)
        return absent;
    document->count = (unsigned)count;

    const jsmntok_t *object = token_of(root, JSMN_OBJECT);
    bool is_alone = object && parser.pos == size && object[count - 1].start < object->end;
    if (is_alone)
        return root;
    return absent;
}

void json_free(struct json *document)
{
    free(document->tokens);
    *document = (struct json){0};
}

/* The first token after `value` that has this parent and lies within `end`. */
static struct json_value next_child(struct json_value value, int parent, int end)
{
    const jsmntok_t *tokens = value.document->tokens;

    while (++value.index < value.document->count && tokens[value.index].start < end) {
        if (tokens[value.index].parent == parent)
            return value;
    }
    return absent;
}

struct json_value json_member(struct json_value object, const char *name)
{
    const jsmntok_t *token = token_of(object, JSMN_OBJECT);

    if (!token)
        return absent;

    struct json_value key = next_child(object, (int)object.index, token->end);
    while (key.document && !json_is(key, name))
        key = next_child(key, (int)object.index, token->end);
    if (key.document)
        return next_child(key, (int)key.index, token->end);
    return absent;
}

struct json_value json_first(struct json_value array)
{
    const jsmntok_t *token = token_of(array, JSMN_ARRAY);

    if (token)
        return next_child(array, (int)array.index, token->end);
    return absent;
}

struct json_value json_next(struct json_value item)
{
    if (!item.document)
        return absent;

    const jsmntok_t *tokens = item.document->tokens;
    int parent = tokens[item.index].parent;
    if (parent < 0)
        return absent;
    return next_child(item, parent, tokens[parent].end);
}

bool json_number(struct json_value value, uint64_t *number)
{
    const jsmntok_t *token = token_of(value, JSMN_PRIMITIVE);
    uint64_t sum = 0;

    if (!token)
        return false;
    for (int at = token->start; at < token->end; at++) {
        unsigned digit = (unsigned)value.document->text[at] - '0';

        if (digit > 9 || sum > (UINT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *number = sum;
    return true;
}

bool json_is(struct json_value value, const char *word)
{
    const jsmntok_t *token = token_of(value, JSMN_STRING);

    if (!token)
        token = token_of(value, JSMN_PRIMITIVE);
    return token && (size_t)(token->end - token->start) == strlen(word) &&
           memcmp(value.document->text + token->start, word, strlen(word)) == 0;
}

static uint32_t code_unit(const char *digits)
{
    return (uint32_t)strtoul((char[]){digits[0], digits[1], digits[2], digits[3], 0}, NULL, 16);
}

/* jsmn has checked the form of each escape. Returns the character, and moves `*at` past it. */
static uint32_t unescape(const char **at)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char letter = (*at)[1];

    *at += 2;
    if (strchr(letters, letter))
        return (uint32_t)meanings[strchr(letters, letter) - letters];
    if (letter != 'u')
        return (uint32_t)letter;

    uint32_t unit = code_unit(*at);
    *at += 4;
    if ((unit & 0xFC00) == 0xD800 && (*at)[0] == '\\' && (*at)[1] == 'u' &&
        (code_unit(*at + 2) & 0xFC00) == 0xDC00) {
        unit = 0x10000 + ((unit & 0x3FF) << 10 | (code_unit(*at + 2) & 0x3FF));
        *at += 6;
    }
    if (unicode_is_character(unit))
        return unit;
    return REPLACEMENT;
}

bool json_string(struct json_value value, struct text *text)
{
    const jsmntok_t *token = token_of(value, JSMN_STRING);

    if (!token)
        return false;
    for (const char *at = value.document->text + token->start;
         at < value.document->text + token->end;) {
        if (*at != '\\') {
            text_add_char(text, *at++);
            continue;
        }

        uint32_t character = unescape(&at);
        if (!character)
            return false;
        text_add_character(text, character);
    }
    return true;
}

const char *json_text_of(struct json_value object, const char *name)
{
    static char buffer[LONGEST_TEXT];
    struct text text = TEXT_IN(buffer);

    if (json_string(json_member(object, name), &text))
        return format("%s", text_string(&text));
    return NULL;
}

uint64_t json_number_of(struct json_value object, const char *name)
{
    uint64_t number = 0;

    json_number(json_member(object, name), &number);
    return number;
}

const char *json_source(struct json_value value, size_t *length)
{
    const jsmntok_t *token = token_of(value, JSMN_OBJECT);

    if (!token)
        token = token_of(value, JSMN_ARRAY);
    *length = 0;
    if (!token)
        return "";
    *length = (size_t)(token->end - token->start);
    return value.document->text + token->start;
}

size_t json_length(struct json_value value)
{
    const jsmntok_t *token = token_of(value, JSMN_STRING);

    if (token)
        return (size_t)(token->end - token->start);
    return 0;
}
