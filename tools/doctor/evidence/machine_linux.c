#include "machine.h"

#include "common/files.h"
#include "common/pool.h"
#include "os_file.h"
#include "os_path.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    CLASS_DISPLAY = 0x03,
    CLASS_ACCELERATOR = 0x12,
    MAKER_NVIDIA = 0x10DE,
    MAKER_AMD = 0x1002,
};

/* The kernel's files do not tell their sizes. `errno` is 0 unless this one cannot be read. */
static struct strings pieces_of(const char *path, char separator)
{
    FILE *file = fopen(path, "re");
    struct strings pieces = {0};
    char *piece = NULL;

    if (!file)
        return pieces;
    errno = 0;
    for (size_t room = 0; getdelim(&piece, &room, separator, file) > 0;) {
        *strchrnul(piece, separator) = '\0';
        strings_add(&pieces, must(text_copy(piece)));
    }

    int error = errno;
    free(piece);
    (void)fclose(file);
    errno = error;
    return pieces;
}

/* What follows `key` on a line of the file, without quotes; or "". */
static const char *value_in(const char *path, const char *key)
{
    struct strings lines = pieces_of(path, '\n');

    for (size_t i = 0; i < lines.count; i++) {
        if (!text_starts_with(lines.items[i], key))
            continue;

        const char *value = lines.items[i] + strlen(key);
        value += *value == '"';
        return format("%.*s", (int)strcspn(value, "\""), value);
    }
    return "";
}

static bool exists(const char *path)
{
    return os_file_kind(path) != OS_FILE_MISSING;
}

static unsigned number_in(const char *folder, const char *name)
{
    return (unsigned)strtoul(value_in(format("%s/%s", folder, name), ""), NULL, 16);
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
    const char *module = value_in(format("%s/uevent", folder), "DRIVER=");

    add_gpu(machine,
            (struct gpu){
                .place = os_path_name(folder),
                .maker = number_in(folder, "vendor"),
                .model = number_in(folder, "device"),
                .module = !*module && exists(link) ? os_path_name(real_path(link)) : module,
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
        bool is_listed = has_gpu(machine, "", known[i].maker);

        for (size_t k = 0; k < nodes.count && !is_listed; k++)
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
        format("%s %s", value_in(release, "ID="), value_in(release, "ID_LIKE=")), " ");

    for (size_t i = 0; i < ids.count; i++) {
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            if (list_matches(names[k], ids.items[i]))
                return (enum distribution)k;
        }
    }
    return DISTRIBUTION_OTHER;
}

static enum sandbox find_sandbox(void)
{
    if (exists("/run/pressure-vessel"))
        return SANDBOX_STEAM;
    if (exists("/.flatpak-info") || getenv("FLATPAK_ID"))
        return SANDBOX_FLATPAK;
    if (getenv("SNAP") && getenv("SNAP_NAME"))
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

    const char *release = exists("/etc/os-release") ? "/etc/os-release" : "/usr/lib/os-release";
    const char *version = value_in("/proc/sys/kernel/osrelease", "");
    struct utsname system = {0};

    uname(&system);
    machine.os = value_in(release, "PRETTY_NAME=");
    machine.os = *machine.os ? machine.os : "an unknown distribution";
    machine.kernel = format("Linux %s %s", *version ? version : system.release, system.machine);
    machine.distribution = distribution_in(release);
    machine.sandbox = find_sandbox();
    machine.is_wsl = text_matches("*microsoft*", machine.kernel);
    find_gpus_in_sysfs(&machine);
    find_gpus_by_node(&machine);
    return &machine;
}

const char *machine_module_version(const char *module)
{
    const char *version = value_in(format("/sys/module/%s/version", module), "");
    const char *line = value_in(format("/proc/driver/%s/version", module), "NVRM version:");
    struct strings words = strings_split(line, " ");

    for (size_t i = 0; i < words.count && !*version; i++) {
        if (strchr(words.items[i], '.') && !words.items[i][strspn(words.items[i], "0123456789.")])
            version = words.items[i];
    }
    return *version ? version : NULL;
}

struct strings machine_variables(void)
{
    struct strings variables = {0};

    for (char **entry = environ; entry && *entry; entry++)
        strings_add(&variables, format("%s", *entry));
    return variables;
}

const char *machine_process_files(unsigned long id, struct strings *files, struct strings *replaced)
{
    struct strings lines = pieces_of(format("/proc/%lu/maps", id), '\n');
    const char *const mark = " (deleted)";

    if (errno)
        return errno == ENOENT ? "there is no such process" : strerror(errno);
    for (size_t i = 0; i < lines.count; i++) {
        const char *path = strchr(lines.items[i], '/');
        bool is_gone = path && text_ends_with(path, mark);

        if (!path || !text_matches("* r?x? *", lines.items[i]))
            continue;
        path = format("%.*s", (int)(strlen(path) - (is_gone ? strlen(mark) : 0)), path);
        if (!strings_have(files, path))
            strings_add(files, path);
        if (is_gone)
            strings_add(replaced, path);
    }
    return NULL;
}

const char *machine_process_path(unsigned long id, const char *file)
{
    return format("/proc/%lu/root%s", id, file);
}

bool machine_adopt_variables(unsigned long id)
{
    struct strings variables = pieces_of(format("/proc/%lu/environ", id), '\0');

    if (errno)
        return false;
    clearenv();
    for (size_t i = 0; i < variables.count; i++)
        putenv((char *)variables.items[i]);
    return true;
}
