#include "machine.h"

#include "common/pool.h"
#include "windows/wide.h"

#include <setupapi.h>

typedef LONG(WINAPI *get_version_fn)(OSVERSIONINFOW *);

static unsigned number_after(const wchar_t *id, const wchar_t *key)
{
    const wchar_t *at = wcsstr(id, key);

    if (!at)
        return 0;
    return (unsigned)wcstoul(at + wcslen(key), NULL, 16);
}

/* An adapter that has no driver yet is not of this class, so the list proves no absence. */
static void find_gpus(struct machine *machine)
{
    static const GUID displays = {
        0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
    HDEVINFO set = SetupDiGetClassDevsW(&displays, NULL, NULL, DIGCF_PRESENT);
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    struct gpu **link = &machine->gpus;

    if (set == INVALID_HANDLE_VALUE)
        return;
    for (DWORD i = 0; SetupDiEnumDeviceInfo(set, i, &device); i++) {
        wchar_t id[256] = L"", name[256] = L"";

        SetupDiGetDeviceInstanceIdW(set, &device, id, COUNT_OF(id) - 1, NULL);
        SetupDiGetDeviceRegistryPropertyW(set, &device, SPDRP_DEVICEDESC, NULL, (BYTE *)name,
                                          sizeof name - sizeof *name, NULL);
        if (!*name)
            wcscpy(name, id);
        *link = must(malloc(sizeof **link));
        **link = (struct gpu){
            .place = must(wide_to_utf8(name)),
            .maker = number_after(id, L"VEN_"),
            .model = number_after(id, L"DEV_"),
        };
        link = &(*link)->next;
    }
    SetupDiDestroyDeviceInfoList(set);
}

const struct machine *machine_get(void)
{
    static struct machine machine;
    get_version_fn get_version =
        (get_version_fn)wide_system_function(L"ntdll.dll", "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};

    if (machine.os)
        return &machine;
    if (get_version)
        get_version(&version);
    machine.os = "Windows";
    if (wide_system_function(L"ntdll.dll", "wine_get_version"))
        machine.os = "Wine";
    machine.kernel = format("NT %lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                            version.dwBuildNumber);
    machine.distribution = DISTRIBUTION_OTHER;
    find_gpus(&machine);
    return &machine;
}

const char *machine_module_version(const char *module)
{
    (void)module;
    return NULL;
}

struct strings machine_variables(void)
{
    wchar_t *block = GetEnvironmentStringsW();
    struct strings variables = {0};

    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1)
        strings_add(&variables, must(wide_to_utf8(entry)));
    FreeEnvironmentStringsW(block);
    return variables;
}

const char *machine_package_for(const struct vendor *vendor)
{
    (void)vendor;
    return NULL;
}

const char *machine_hosts_copy(const char *path)
{
    (void)path;
    return NULL;
}

const char *machine_writable_folder(void)
{
    return NULL;
}

bool machine_has_hidden_nodes(void)
{
    return false;
}
