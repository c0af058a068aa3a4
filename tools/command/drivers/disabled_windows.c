/* Edits the list of disabled drivers in the registry, where a value is replaced in one step. */
#include "disabled.h"

#include "common/pool.h"
#include "common/string_list.h"
#include "os_process.h"
#include "settings.h"
#include "windows/wide.h"

struct stored {
    struct strings names, lists;
};

static void collect(void *context, const char *place, const char *name, const char *value)
{
    struct stored *stored = context;

    (void)place;
    if (value && settings_is_name_of(name, SETTING_DISABLED)) {
        strings_add(&stored->names, format("%s", name));
        strings_add(&stored->lists, format("%s", value));
    }
}

const char *disabled_store(enum os_scope scope, const char *name, bool is_disabled,
                           struct cause *cause)
{
    struct stored stored = {0};
    HKEY key = NULL;
    HKEY root = HKEY_LOCAL_MACHINE;
    const char *place = "HKLM\\Software\\clshim";

    if (scope == OS_USER) {
        root = HKEY_CURRENT_USER;
        place = "HKCU\\Software\\clshim";
    }

    LONG status = RegCreateKeyExW(root, L"Software\\clshim", 0, NULL, 0,
                                  KEY_WRITE | KEY_WOW64_64KEY, NULL, &key, NULL);

    /* Held until the command ends, so that edits made at once take turns. */
    HANDLE mutex = CreateMutexW(NULL, FALSE, L"Global\\clshim-settings");
    if (mutex)
        WaitForSingleObject(mutex, INFINITE);
    os_settings_list(scope, collect, &stored);
    if (!stored.names.count && is_disabled)
        collect(&stored, NULL, "disabled_drivers", "");
    for (size_t i = 0; i < stored.names.count && status == ERROR_SUCCESS; i++) {
        const wchar_t *list =
            must(wide_from(list_edited(stored.lists.items[i], name, is_disabled && !i)));

        status = RegSetValueExW(key, must(wide_from(stored.names.items[i])), 0, REG_SZ,
                                (const BYTE *)list, (DWORD)((wcslen(list) + 1) * sizeof *list));
    }
    if (key)
        RegCloseKey(key);
    if (status == ERROR_SUCCESS)
        return place;
    os_cause(cause, status);
    return NULL;
}
