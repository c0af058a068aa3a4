#include "machine.h"

#include "common/pool.h"
#include "os_process.h"
#include "windows/wide.h"

#include <setupapi.h>
#include <tlhelp32.h>

/* Wine's headers lack this. */
#ifndef TH32CS_SNAPMODULE32
#define TH32CS_SNAPMODULE32 0x10
#endif

typedef LONG(WINAPI *get_version_fn)(OSVERSIONINFOW *);

static unsigned number_after(const wchar_t *id, const wchar_t *key)
{
    const wchar_t *at = wcsstr(id, key);

    return at ? (unsigned)wcstoul(at + wcslen(key), NULL, 16) : 0;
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
        *link = must(malloc(sizeof **link));
        **link = (struct gpu){
            .place = must(wide_to_utf8(*name ? name : id)),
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
    machine.os = wide_system_function(L"ntdll.dll", "wine_get_version") ? "Wine" : "Windows";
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

const char *machine_process_files(unsigned long id, struct strings *files, struct strings *replaced)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE | TH32CS_SNAPMODULE32, id);
    MODULEENTRY32W module = {.dwSize = sizeof module};
    struct cause cause;

    (void)replaced;
    if (snapshot == INVALID_HANDLE_VALUE) {
        if (GetLastError() == ERROR_INVALID_PARAMETER)
            return "there is no such process";
        os_cause(&cause, (long)GetLastError());
        return format("%s", cause.text);
    }
    for (BOOL has_one = Module32FirstW(snapshot, &module); has_one;
         has_one = Module32NextW(snapshot, &module))
        strings_add(files, must(wide_to_utf8(module.szExePath)));
    CloseHandle(snapshot);
    return NULL;
}

const char *machine_process_path(unsigned long id, const char *file)
{
    (void)id;
    return file;
}

/* Windows has no documented way to read them. */
bool machine_adopt_variables(unsigned long id)
{
    (void)id;
    return false;
}
