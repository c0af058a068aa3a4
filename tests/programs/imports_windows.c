#include "imports_windows.h"

#include <stdint.h>
#include <string.h>
#include <windows.h>

any_fn imports_replace(const char *module, const char *name, any_fn function)
{
    char *base = (char *)GetModuleHandleA(module);
    const IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_IMPORT_DESCRIPTOR *library =
        (void *)(base + headers->OptionalHeader.DataDirectory[1].VirtualAddress);
    DWORD before;

    for (; library->Name; library++) {
        const uintptr_t *names = (void *)(base + library->OriginalFirstThunk);
        any_fn *slots = (void *)(base + library->FirstThunk);

        for (int i = 0; names[i]; i++) {
            any_fn earlier = slots[i];

            if (strcmp(base + names[i] + sizeof(WORD), name) == 0) {
                VirtualProtect(&slots[i], sizeof slots[i], PAGE_READWRITE, &before);
                slots[i] = function;
                return earlier;
            }
        }
    }
    return NULL;
}
