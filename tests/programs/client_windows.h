/* Shared by the client's Windows commands. */
#pragma once

#include "client.h"

#include <windows.h>

/* UTF-16 with two zeros after it, and a zero for each '|'. `size` gets its bytes, with one zero. */
wchar_t *windows_wide(const char *text, DWORD *size);
