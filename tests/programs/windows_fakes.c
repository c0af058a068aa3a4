/* Stands in for the parts of Windows that Wine lacks, by rewriting the loader's import table. */
#define COBJMACROS
#include "client_windows.h"
#include "imports_windows.h"

#include <cfgmgr32.h>
#include <dxgi.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 16
};

static struct {
    const char *name;
    any_fn function;
} fakes[MOST];

static void replace_import(const char *name, any_fn function)
{
    if (!imports_replace("OpenCL.dll", name, function))
        client_fail("the loader does not import that");
}

static any_fn WINAPI look_up(HMODULE module, const char *name)
{
    for (int i = 0; fakes[i].name; i++) {
        if (strcmp(fakes[i].name, name) == 0)
            return fakes[i].function;
    }
    return (any_fn)GetProcAddress(module, name);
}

static void fake(const char *name, any_fn function)
{
    int i = 0;

    while (fakes[i].name && strcmp(fakes[i].name, name) != 0)
        i++;
    fakes[i].name = name;
    fakes[i].function = function;
    replace_import("GetProcAddress", (any_fn)look_up);
}

/* The graphics kernel. The offsets are those of Microsoft's D3DDDI_QUERYREGISTRY_INFO. */

static struct {
    DWORD luid, type, size;
    wchar_t *value;
} adapters[MOST];
static ULONG adapter_count;

struct adapter_list {
    ULONG count;
    DWORD (*items)[5];
};

struct adapter_query {
    UINT handle, type;
    BYTE *data;
    UINT size;
};

static LONG WINAPI list_adapters(struct adapter_list *list)
{
    for (ULONG i = 0; list->items && i < adapter_count; i++) {
        list->items[i][0] = 100 + i;
        list->items[i][1] = adapters[i].luid;
    }
    list->count = list->items ? adapter_count : MOST;
    return 0;
}

static LONG WINAPI query_adapter(const struct adapter_query *query)
{
    const DWORD *head = (DWORD *)query->data;
    DWORD *tail = (DWORD *)(query->data + 528), index = query->handle - 100;
    const wchar_t *name = sizeof(void *) == 8 ? L"OpenCLDriverName" : L"OpenCLDriverNameWow";

    if (query->type != 48 || query->size < 552 || head[0] != 1 || head[1] != 1 ||
        wcscmp((const wchar_t *)(head + 2), name) != 0 || tail[0] != adapters[index].type)
        return (LONG)0xC000000D;
    tail[2] = adapters[index].size;
    tail[3] = query->size - 544 < adapters[index].size;
    if (!tail[3])
        memcpy(tail + 4, adapters[index].value, adapters[index].size);
    return 0;
}

static LONG WINAPI close_adapter(const UINT *handle)
{
    printf("closed=%u\n", *handle - 100);
    return 0;
}

/* LUID TYPE VALUE, where TYPE is sz, multi or none. */
COMMAND(kernel_adapter, 3)
{
    adapters[adapter_count].luid = (DWORD)client_number(args[0]);
    adapters[adapter_count].type = args[1][0] == 's'   ? REG_SZ
                                   : args[1][0] == 'm' ? REG_MULTI_SZ
                                                       : 0;
    adapters[adapter_count].value = windows_wide(args[2], &adapters[adapter_count].size);
    adapter_count++;
    fake("D3DKMTEnumAdapters2", (any_fn)list_adapters);
    fake("D3DKMTQueryAdapterInfo", (any_fn)query_adapter);
    fake("D3DKMTCloseAdapter", (any_fn)close_adapter);
}

/* DXGI */

static const char *dxgi_order;
static UINT dxgi_current;

static ULONG WINAPI release(void *self)
{
    (void)self;
    return 0;
}

static HRESULT WINAPI describe(IDXGIAdapter *self, DXGI_ADAPTER_DESC *description)
{
    (void)self;
    description->AdapterLuid = (LUID){(DWORD)(dxgi_order[dxgi_current] - '0'), 0};
    return S_OK;
}

static HRESULT WINAPI next_adapter(IDXGIFactory *self, UINT index, IDXGIAdapter **result)
{
    static IDXGIAdapterVtbl methods = {.GetDesc = describe, .Release = (void *)release};
    static IDXGIAdapter adapter = {&methods};

    (void)self;
    dxgi_current = index;
    *result = &adapter;
    return index < strlen(dxgi_order) ? S_OK : DXGI_ERROR_NOT_FOUND;
}

static HRESULT WINAPI create_factory(const IID *id, IDXGIFactory **result)
{
    static IDXGIFactoryVtbl methods = {.EnumAdapters = next_adapter, .Release = (void *)release};
    static IDXGIFactory factory = {&methods};

    puts("dxgi=started");
    *result = &factory;
    return id->Data1 == 0x7b7166ec ? S_OK : E_NOINTERFACE;
}

/* A digit per adapter: its LUID. */
COMMAND(dxgi_order, 1)
{
    dxgi_order = args[0];
    fake("CreateDXGIFactory", (any_fn)create_factory);
}

/* Packages: the first holds only resources, and the second is the folder given. */

static wchar_t *package_folder;

static LONG WINAPI list_packages(const wchar_t *family, UINT32 *count, wchar_t **names,
                                 UINT32 *length, wchar_t *buffer)
{
    bool is_known = wcscmp(family, L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe") == 0;

    *count = is_known ? 2 : 0;
    *length = 4;
    if (!names)
        return is_known ? ERROR_INSUFFICIENT_BUFFER : ERROR_SUCCESS;
    names[0] = memcpy(buffer, L"r\0p", 4 * sizeof *buffer);
    names[1] = buffer + 2;
    return ERROR_SUCCESS;
}

static LONG WINAPI get_package_path(const wchar_t *name, UINT32 *length, wchar_t *path)
{
    const wchar_t *folder = name[0] == L'p' ? package_folder : L"C:\\windows";

    *length = (UINT32)wcslen(folder) + 1;
    if (!path)
        return ERROR_INSUFFICIENT_BUFFER;
    memcpy(path, folder, *length * sizeof *path);
    return ERROR_SUCCESS;
}

COMMAND(package, 1)
{
    package_folder = windows_wide(args[0], NULL);
    fake("GetPackagesByPackageFamily", (any_fn)list_packages);
    fake("GetPackagePathByFullName", (any_fn)get_package_path);
}

/* The configuration manager */

static const char *troubled_device, *parent_device;
static ULONG trouble_status, trouble_problem;

static bool device_is(DEVINST device, const char *id)
{
    CONFIGRET(WINAPI * get_id)
    (DEVINST, char *, ULONG, ULONG) =
        (void *)GetProcAddress(GetModuleHandleA("setupapi.dll"), "CM_Get_Device_IDA");
    char name[MAX_DEVICE_ID_LEN];

    return get_id(device, name, sizeof name, 0) == CR_SUCCESS && _stricmp(name, id) == 0;
}

static CONFIGRET WINAPI get_status(ULONG *status, ULONG *problem, DEVINST device, ULONG flags)
{
    bool is_troubled = !flags && device_is(device, troubled_device);

    *status = is_troubled ? trouble_status : DN_STARTED;
    *problem = is_troubled ? trouble_problem : 0;
    return CR_SUCCESS;
}

/* ID STATUS PROBLEM */
COMMAND(device_status, 3)
{
    troubled_device = args[0];
    trouble_status = (ULONG)client_number(args[1]);
    trouble_problem = (ULONG)client_number(args[2]);
    fake("CM_Get_DevNode_Status", (any_fn)get_status);
}

static CONFIGRET WINAPI get_parent(DEVINST *parent, DEVINST device, ULONG flags)
{
    (void)device;
    for (*parent = 0; !flags && *parent < 256; ++*parent) {
        if (device_is(*parent, parent_device))
            return CR_SUCCESS;
    }
    return CR_NO_SUCH_DEVNODE;
}

/* Makes this device the parent of every software component. */
COMMAND(device_parent, 1)
{
    parent_device = args[0];
    fake("CM_Get_Parent", (any_fn)get_parent);
}

/* Wine's processes are always elevated. */
static BOOL WINAPI get_medium_token(HANDLE token, TOKEN_INFORMATION_CLASS which, void *value,
                                    DWORD size, DWORD *needed)
{
    BOOL done = GetTokenInformation(token, which, value, size, needed);

    if (done && which == TokenIntegrityLevel)
        *GetSidSubAuthority(((TOKEN_MANDATORY_LABEL *)value)->Label.Sid, 0) =
            SECURITY_MANDATORY_MEDIUM_RID;
    return done;
}

COMMAND(not_elevated, 0)
{
    replace_import("GetTokenInformation", (any_fn)get_medium_token);
}

static bool lacks_search_flags;

static HMODULE WINAPI load_library(const wchar_t *name, HANDLE file, DWORD flags)
{
    if (wcsstr(name, L"libbad"))
        printf("dialogs=%s\n", GetThreadErrorMode() & SEM_FAILCRITICALERRORS ? "off" : "on");
    if (!lacks_search_flags || flags < LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)
        return LoadLibraryExW(name, file, flags);
    SetLastError(ERROR_INVALID_PARAMETER);
    return NULL;
}

COMMAND(watch_dialogs, 0)
{
    SetErrorMode(0);
    replace_import("LoadLibraryExW", (any_fn)load_library);
}

/* As Windows 7 is without KB2533623. */
COMMAND(old_windows, 0)
{
    lacks_search_flags = true;
    replace_import("LoadLibraryExW", (any_fn)load_library);
}
