#include "gpu_models.h"

#include "common/string_list.h"
#include "text.h"

#include <stdlib.h>

enum {
    INTEL = 0x8086,
    AMD = 0x1002,
    NVIDIA = 0x10DE,
};

/* Ids are globs over four hexadecimal digits, after the PCI ID database. */
static const char intel_to_7[] = "004?, 01??, 04??, 0a0?, 0a1?, 0a2?, 0c??, 0d??, 0f3?";
static const char intel_8_to_11[] =
    "16??, 22b?, 19??, 0a84, 1a8?, 5a8?, 59??, 318?, 3e??, 87c?, 9b??, 8a??, 4e??, 45??";
static const char amd_before_vega[] =
    "660?, 661?, 663?, 664?, 665?, 666?, 67??, 680?, 681?, 682?, 683?, 690?, 692?, 693?, 694?, "
    "698?, 699?, 6fdf, 730?, 13??, 98??";

/* NVIDIA's branches, from the lists of supported products in its README. */
static const struct {
    unsigned first, last;
    const char *name;
    unsigned long oldest, newest; /* 0 where there is no such limit */
} nvidia_families[] = {
    {0x06C0, 0x06DF, "Fermi", 0, 390},
    {0x0DC0, 0x0E3F, "Fermi", 0, 390},
    {0x1040, 0x109F, "Fermi", 0, 390},
    {0x1200, 0x1213, "Fermi", 0, 390},
    {0x1241, 0x1251, "Fermi", 0, 390},
    {0x0FC0, 0x103F, "Kepler", 0, 470},
    {0x1180, 0x11FF, "Kepler", 0, 470},
    {0x1280, 0x12BF, "Kepler", 0, 470},
    {0x1340, 0x1DFF, "Maxwell, Pascal or Volta", 0, 580},
    {0x1E00, 0x1FFF, "Turing", 410, 0},
    {0x2200, 0x25FF, "Ampere or Hopper", 455, 0},
    {0x2680, 0x28FF, "Ada", 520, 0},
    {0x2900, 0x2FFF, "Blackwell", 570, 0},
};

static struct model_misfit nvidia_misfit(unsigned model, const char *library)
{
    const char *version = strstr(library, ".so.");

    if (!version || !text_matches("*.so.*.*", library))
        return (struct model_misfit){0};

    unsigned long branch = strtoul(version + strlen(".so."), NULL, 10);
    for (size_t i = 0; i < COUNT_OF(nvidia_families); i++) {
        unsigned long oldest = nvidia_families[i].oldest, newest = nvidia_families[i].newest;
        const char *name = nvidia_families[i].name;

        if (model < nvidia_families[i].first || model > nvidia_families[i].last)
            continue;
        if (newest && branch > newest)
            return (struct model_misfit){
                format("is a %s, which is older than branch %lu supports", name, branch),
                format("Install branch %lu, the last that supports it", newest), true};
        if (branch < oldest)
            return (struct model_misfit){
                format("is a %s, which is newer than branch %lu", name, branch),
                format("Install a current branch; none before %lu supports it", oldest), true};
    }
    return (struct model_misfit){0};
}

/* LEGACY_PLATFORMS.md of intel/compute-runtime. */
static struct model_misfit intel_misfit(const char *id, const char *library)
{
    bool is_legacy = text_matches("*legacy*", library);

    if (list_matches(intel_to_7, id))
        return (struct model_misfit){
            "is of generation 7 or earlier, and so older than any release of this driver supports",
            "Only Beignet, which is no longer maintained, serves generation 7. Or use PoCL on the "
            "CPU",
            true};
    if (list_matches(intel_8_to_11, id) && !is_legacy)
        return (struct model_misfit){
            "is of generation 8 to 11, which releases after 24.35 have dropped",
            "If the driver is newer than that, install its legacy1 packages", false};
    if (!list_matches(intel_8_to_11, id) && is_legacy)
        return (struct model_misfit){"is newer than generation 11, where this legacy driver ends",
                                     "Install the current release beside it", true};
    return (struct model_misfit){0};
}

struct model_misfit gpu_models_misfit(unsigned maker, unsigned model, const char *library)
{
    const char *id = format("%04x", model);

    if (!model)
        return (struct model_misfit){0};
    if (maker == NVIDIA)
        return nvidia_misfit(model, library);
    if (maker == INTEL)
        return intel_misfit(id, library);
    if (maker == AMD && list_matches(amd_before_vega, id))
        return (struct model_misfit){
            "is older than Vega, and current releases of ROCm have dropped those",
            "Use Mesa's rusticl, with RUSTICL_ENABLE=radeonsi", false};
    return (struct model_misfit){0};
}
