#include "version.h"

#include "text.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

int version_parse(const char *text)
{
    if (!text || !text_starts_with(text, "OpenCL "))
        return 0;
    text += strlen("OpenCL");
    text += strspn(text, " ");
    if (!is_digit(text[0]) || text[0] == '0' || text[1] != '.' || !is_digit(text[2]))
        return 0;
    return (text[0] - '0') * 100 + (is_digit(text[3]) ? 9 : text[2] - '0') * 10;
}
