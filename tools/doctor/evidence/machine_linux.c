#include "machine.h"

#include "common/child.h"
#include "common/files.h"
#include "common/pool.h"
#include "kernel_files.h"
#include "os_file.h"
#include "os_path.h"
#include "text.h"

#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    CLASS_DISPLAY = 0x03,
    CLASS_ACCELERATOR = 0x12,
    MAKER_NVIDIA = 0x10DE,
    MAKER_AMD = 0x1002,
};

static bool exists(const char *path)
{
    return os_file_kind(path) != OS_FILE_MISSING;
}

static unsigned number_in(const char *folder, const char *name)
{
    return (unsigned)strtoul(kernel_file_value(format("%s/%s", folder, name), ""), NULL, 16);
}

static void add_gpu(struct machine *machine, struct gpu gpu)
{
    struct gpu **link = &machine->gpus;

    while (*link)
        link = &(*link)->next;
    *link = must(malloc(sizeof gpu));
    **link = gpu;
}

static void add_device(struct machine *machine, const char *folder)
{
    const char *link = format("%s/driver", folder);
    const char *module = kernel_file_value(format("%s/uevent", folder), "DRIVER=");

    if (!*module && exists(link))
        module = os_path_name(real_path(link));
    add_gpu(machine, (struct gpu){
                         .place = os_path_name(folder),
                         .maker = number_in(folder, "vendor"),
                         .model = number_in(folder, "device"),
                         .module = module,
                     });
}

static bool has_gpu(const struct machine *machine, const char *place, unsigned maker)
{
    for (const struct gpu *gpu = machine->gpus; gpu; gpu = gpu->next) {
        if (strcmp(gpu->place, place) == 0 || (maker && gpu->maker == maker))
            return true;
    }
    return false;
}

static void find_gpus_in_sysfs(struct machine *machine)
{
    struct strings devices = paths_matching("/sys/bus/pci/devices/*");

    machine->lists_all_gpus = devices.count && !machine->is_wsl;
    for (size_t i = 0; i < devices.count && !machine->is_wsl; i++) {
        unsigned class = number_in(devices.items[i], "class") >> 16;

        if (class == CLASS_DISPLAY ||
            (class == CLASS_ACCELERATOR && number_in(devices.items[i], "vendor") == MAKER_AMD))
            add_device(machine, devices.items[i]);
    }
    devices = paths_matching("/sys/class/drm/renderD*/device");
    for (size_t i = 0; i < devices.count; i++) {
        const char *folder = real_path(devices.items[i]);

        if (!has_gpu(machine, os_path_name(folder), 0))
            add_device(machine, folder);
    }
}

/* A sandbox may show a GPU's node and no sysfs. */
static void find_gpus_by_node(struct machine *machine)
{
    static const struct {
        const char *nodes, *module;
        unsigned maker;
    } known[] = {
        {"/dev/nvidia?", NULL, MAKER_NVIDIA},
        {"/dev/kfd", NULL, MAKER_AMD},
        {"/dev/mali?", "mali", 0},
        {"/dev/kgsl-3d?", "kgsl", 0},
        {"/dev/galcore", "galcore", 0},
        {"/dev/dxg", "dxg", 0},
    };

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        struct strings nodes = paths_matching(known[i].nodes);
        bool is_known = has_gpu(machine, "", known[i].maker);

        for (size_t k = 0; k < nodes.count && !is_known; k++)
            add_gpu(machine, (struct gpu){
                                 .place = nodes.items[k],
                                 .maker = known[i].maker,
                                 .module = known[i].module,
                             });
    }
    if (!machine->gpus && paths_matching("/dev/dri/renderD*").count)
        machine->lists_all_gpus = false;
}

static enum distribution distribution_in(const char *release)
{
    static const char *const names[] = {
        [DISTRIBUTION_DEBIAN] = "debian",       [DISTRIBUTION_UBUNTU] = "ubuntu",
        [DISTRIBUTION_FEDORA] = "fedora, rhel", [DISTRIBUTION_ARCH] = "arch",
        [DISTRIBUTION_SUSE] = "*suse*",
    };
    struct strings ids = strings_split(
        format("%s %s", kernel_file_value(release, "ID="), kernel_file_value(release, "ID_LIKE=")),
        " ");

    for (size_t i = 0; i < ids.count; i++) {
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            if (list_matches(names[k], ids.items[i]))
                return (enum distribution)k;
        }
    }
    return DISTRIBUTION_OTHER;
}

/* A classic snap, such as an editor with a terminal, sets the same variables and confines nothing.
 */
static bool is_confined_by_snap(void)
{
    const char *folder = getenv("SNAP");

    if (!folder || !getenv("SNAP_NAME"))
        return false;
    return !strstr(kernel_file_value(format("%s/meta/snap.yaml", folder), "confinement:"),
                   "classic");
}

static enum sandbox find_sandbox(void)
{
    if (exists("/run/pressure-vessel"))
        return SANDBOX_STEAM;
    if (exists("/.flatpak-info") || getenv("FLATPAK_ID"))
        return SANDBOX_FLATPAK;
    if (is_confined_by_snap())
        return SANDBOX_SNAP;
    if (exists("/.dockerenv") || exists("/run/.containerenv") || exists("/.singularity.d") ||
        exists("/run/host/container-manager") || getenv("container") ||
        getenv("KUBERNETES_SERVICE_HOST"))
        return SANDBOX_CONTAINER;
    return SANDBOX_NONE;
}

const struct machine *machine_get(void)
{
    static struct machine machine;

    if (machine.os)
        return &machine;

    const char *release = "/etc/os-release";
    const char *version = kernel_file_value("/proc/sys/kernel/osrelease", "");
    struct utsname system = {0};

    uname(&system);
    if (!exists(release))
        release = "/usr/lib/os-release";
    if (!*version)
        version = system.release;
    machine.os = kernel_file_value(release, "PRETTY_NAME=");
    if (!*machine.os)
        machine.os = "an unknown distribution";
    machine.kernel = format("Linux %s %s", version, system.machine);
    machine.distribution = distribution_in(release);
    machine.sandbox = find_sandbox();
    machine.is_wsl = text_matches("*microsoft*", machine.kernel);
    find_gpus_in_sysfs(&machine);
    find_gpus_by_node(&machine);
    return &machine;
}

const char *machine_module_version(const char *module)
{
    const char *version = kernel_file_value(format("/sys/module/%s/version", module), "");
    const char *line =
        kernel_file_value(format("/proc/driver/%s/version", module), "NVRM version:");
    struct strings words = strings_split(line, " ");

    for (size_t i = 0; i < words.count && !*version; i++) {
        if (strchr(words.items[i], '.') && !words.items[i][strspn(words.items[i], "0123456789.")])
            version = words.items[i];
    }
    if (!*version)
        return NULL;
    return version;
}

struct strings machine_variables(void)
{
    struct strings variables = {0};

    for (char **entry = environ; entry && *entry; entry++)
        strings_add(&variables, format("%s", *entry));
    return variables;
}

/* Each reads only the lists that it has already, and fails for a name that they lack. */
static bool is_listed(enum distribution distribution, const char *package)
{
    static const char *const queries[] = {
        [DISTRIBUTION_DEBIAN] = "apt-cache show",
        [DISTRIBUTION_UBUNTU] = "apt-cache show",
        [DISTRIBUTION_FEDORA] = "dnf --cacheonly --quiet list",
        [DISTRIBUTION_ARCH] = "pacman -Si",
        [DISTRIBUTION_SUSE] = "zypper --no-refresh --quiet search --match-exact",
    };
    struct strings argv = strings_split(queries[distribution], " ");
    struct cause cause;

    strings_add(&argv, package);
    strings_add(&argv, NULL);

    struct child *child =
        child_try(argv.items, &(struct child_options){.output = CHILD_OUTPUT_READ}, &cause);
    if (!child)
        return false;

    /* apt-cache also succeeds for a name that other packages only mention, and then shows none. */
    bool is_shown = strstr(child_read_output(child), format(" %s", package)) != NULL;
    return child_wait(child, CHILD_FOREVER).status == 0 && is_shown;
}

const char *machine_package_for(const struct vendor *vendor)
{
    enum distribution distribution = machine_get()->distribution;

    if (distribution == DISTRIBUTION_OTHER || !vendor->packages[distribution])
        return NULL;

    char *names = format("%s", vendor->packages[distribution]);
    for (const char *name; (name = text_next_item(&names));) {
        if (text_ends_with(name, "*")) {
            const char *version = machine_module_version(vendor->modules);

            if (!version)
                continue;
            name = format("%.*s%lu", (int)strlen(name) - 1, name, strtoul(version, NULL, 10));
        }
        if (is_listed(distribution, name))
            return name;
    }
    return NULL;
}

const char *machine_hosts_copy(const char *path)
{
    const char *copy = format("/run/host%s", path);

    if (os_file_kind(copy) != OS_FILE_REGULAR)
        return NULL;
    return copy;
}

const char *machine_writable_folder(void)
{
    const char *folders[] = {"/tmp", "/var/tmp", getenv("XDG_RUNTIME_DIR"), getenv("HOME"),
                             "/dev/shm"};

    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct statvfs mount;

        if (folders[i] && access(folders[i], W_OK | X_OK) == 0 &&
            statvfs(folders[i], &mount) == 0 && mount.f_bavail && !(mount.f_flag & ST_NOEXEC))
            return folders[i];
    }
    return NULL;
}

bool machine_has_hidden_nodes(void)
{
    return paths_matching("/sys/class/drm/renderD*").count && !exists("/dev/dri");
}
