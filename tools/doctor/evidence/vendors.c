#include "vendors.h"

#include "common/files.h"
#include "os_path.h"
#include "text.h"

#define RENDER_NODE "/dev/dri/renderD*"
#define MESA_PACKAGES                                                                              \
    {                                                                                              \
        "mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa"                      \
    }

/* A GPU gets the first row that serves it. */
const struct vendor knowledge_vendors[] = {
    /* NVIDIA's driver README, and its guides to the Container Toolkit and to CUDA on WSL. */
    {
        .maker = "NVIDIA",
        .pci = 0x10DE,
        .icd = "nvidia",
        .libraries = "libnvidia-opencl.so*, nvopencl*.dll",
        .places = "libnvidia-opencl.so.1, nvopencl64.dll, nvopencl32.dll, "
                  "/usr/local/nvidia/lib*/libnvidia-opencl.so.1, "
                  "/usr/lib/*/nvidia/current/libnvidia-opencl.so.1",
        .modules = "nvidia",
        .matches_module = true,
        .nodes = "/dev/nvidiactl, /dev/nvidia?, /dev/nvidia-uvm",
        .variables = "CUDA_*",
        .packages = {"nvidia-opencl-icd", "libnvidia-compute-VERSION", "xorg-x11-drv-nvidia-cuda",
                     "opencl-nvidia", "nvidia-compute-G06"},
        .for_nodes = "Have root run nvidia-modprobe -c 0, and nvidia-modprobe -u -c 0, which load "
                     "the modules and make their nodes",
        .for_container = "Start the container with --gpus all, and with compute in "
                         "NVIDIA_DRIVER_CAPABILITIES if that is set",
        .for_wsl = "NVIDIA's driver offers no OpenCL under WSL. Run the program on Windows itself, "
                   "or use PoCL",
    },
    /* ROCm's installation and Docker guides, and its list of variables. */
    {
        .maker = "AMD",
        .pci = 0x1002,
        .icd = "amdocl64",
        .libraries = "libamdocl*.so*, amdocl*.dll",
        .places =
            "libamdocl64.so, amdocl64.dll, amdocl.dll, /opt/rocm/lib/libamdocl64.so, "
            "/opt/rocm*/lib/libamdocl64.so, /opt/rocm*/opencl/lib/libamdocl64.so, "
            "/opt/rocm*/opencl/lib/x86_64/libamdocl64.so, /opt/amdgpu-pro/lib/*/libamdocl64.so",
        .modules = "amdgpu",
        .nodes = "/dev/kfd, " RENDER_NODE,
        .variables = "ROCR_*, HSA_*, HIP_VISIBLE_DEVICES, CUDA_VISIBLE_DEVICES, GPU_*, AMD_*",
        .switches = {{"ROC_ENABLE_PRE_VEGA", "1"}},
        .packages = {"mesa-opencl-icd", "mesa-opencl-icd", "rocm-opencl", "rocm-opencl-runtime"},
        .for_nodes = "Use a kernel whose amdgpu module supports compute on this GPU",
        .for_container = "Start the container with --device /dev/kfd --device /dev/dri",
        .for_unserved = "Each release of ROCm supports only some GPUs, and Mesa's rusticl serves "
                        "most others",
    },
    /* The README, FAQ and LEGACY_PLATFORMS.md of intel/compute-runtime. */
    {
        .maker = "Intel",
        .pci = 0x8086,
        .icd = "intel",
        .libraries = "libigdrcl*.so, igdrcl*.dll, IntelOpenCL*.dll",
        .places = "/usr/lib*/intel-opencl/libigdrcl*.so, /usr/lib/*/intel-opencl/libigdrcl*.so, "
                  "/usr/local/lib*/intel-opencl/libigdrcl*.so",
        .modules = "i915, xe",
        .nodes = RENDER_NODE,
        .variables = "ZE_*, NEO*, Override*",
        /* For a release from before Linux 6.8, which changed the size that i915 reports. */
        .switches = {{"NEOReadDebugKeys", "1"}, {"OverrideGpuAddressSpace", "48"}},
        .packages = {"intel-opencl-icd", "intel-opencl-icd", "intel-opencl",
                     "intel-compute-runtime", "intel-opencl"},
        .for_container = "Start the container with --device /dev/dri",
        .for_unserved = "Since 24.35, GPUs of generations 8 to 11 need the legacy packages, "
                        "and a new GPU needs a new driver",
    },
    /* Arm's and Rockchip's libmali packages. */
    {
        .maker = "Arm Mali",
        .icd = "mali",
        .libraries = "libmali*.so*, libGLES_mali.so",
        .places = "libMaliOpenCL.so.1, libmali.so.1, libmali.so, /usr/lib/*/mali*/libmali*.so*, "
                  "/usr/lib/mali*/libmali*.so*, /usr/lib/*/libmali-*.so, /usr/lib/libmali-*.so",
        .modules = "mali",
        .nodes = "/dev/mali?",
        .for_nodes =
            "Use a kernel with Arm's own mali module, since this driver cannot use panfrost",
        .for_container = "Start the container with --device /dev/mali0",
    },
    {
        .maker = "Qualcomm Adreno",
        .icd = "adreno",
        .libraries = "libOpenCL_adreno.so*",
        .places = "libOpenCL_adreno.so.1",
        .modules = "kgsl",
    },
    {
        .maker = "Vivante",
        .icd = "vivante",
        .libraries = "libVivanteOpenCL.so*",
        .places = "libVivanteOpenCL.so",
        .modules = "galcore",
        .nodes = "/dev/galcore",
    },
    /* Mesa's list of variables. */
    {
        .serves_any_gpu = true,
        .icd = "rusticl",
        .libraries = "libRusticlOpenCL.so*",
        .places = "libRusticlOpenCL.so.1",
        .modules = "panfrost, panthor, msm*, v3d, asahi",
        .variables = "RUSTICL_*, MESA_*, GALLIUM_*",
        .switches = {{"RUSTICL_ENABLE",
                      "iris,radeonsi,nouveau,panfrost,freedreno,v3d,asahi,llvmpipe"}},
        .packages = MESA_PACKAGES,
    },
    {
        .serves_any_gpu = true,
        .icd = "mesa",
        .libraries = "libMesaOpenCL.so*",
        .variables = "CLOVER_*, MESA_*, GALLIUM_*",
    },
    /* PoCL's manual. */
    {
        .icd = "pocl",
        .libraries = "libpocl*.so*, pocl.dll",
        .places = "libpocl.so.2",
        .variables = "POCL_*, XDG_CACHE_HOME, TMPDIR",
    },
    /* The layout of oneAPI. */
    {
        .icd = "intel64",
        .libraries = "libintelocl.so*, intelocl*.dll",
        .places = "libintelocl.so, /opt/intel/oneapi/compiler/*/lib/libintelocl.so, "
                  "/opt/intel/oneapi/compiler/*/linux/lib/x64/libintelocl.so",
        .variables = "CL_CONFIG_*",
    },
    {0},
};

static const char *const symptoms[][2] = {
    /* glibc's NEWS for 2.41, and its manual on tunables. */
    {"*executable stack*", "It asks for an executable stack, which this system refuses. Have root "
                           "clear that with patchelf "
                           "--clear-execstack (from patchelf 0.18), or with a current glibc set "
                           "GLIBC_TUNABLES=glibc.rtld.execstack=2"},
    {"*static TLS*", "Raise glibc.rtld.optional_static_tls in GLIBC_TUNABLES"},
    {"*failed to map segment*", "Its file or its cache may lie on a file system that is mounted "
                                "noexec, or ulimit -v may be too "
                                "low"},
    /* Mesa's and LLVM's sources. */
    {"*libclc*", "Install the libclc package that goes with this Mesa"},
    {"*registered more than once*", "Two copies of LLVM are loaded; see CLSHIM_ISOLATE"},
    {"*unknown target CPU*", "Its LLVM is older than this processor. Install a newer build of the "
                             "driver, such as conda-forge's"},
    {"*unable to find library -l*", "Its linker needs the C library's development package"},
    {"*cannot find -l*", "Its linker needs the C library's development package"},
    /* intel/compute-runtime's sources. */
    {"*Small BAR*",
     "Switch Resizable BAR on in the machine's firmware, or use another release of the driver"},
};

const struct sandbox_facts knowledge_sandboxes[] = {
    [SANDBOX_NONE] = {0},
    [SANDBOX_CONTAINER] = {"container", "a container",
                           "Install the driver in the container, and pass the GPU's nodes in"},
    [SANDBOX_FLATPAK] = {"flatpak", "a Flatpak sandbox",
                         "Install the GL extension for your GPU with flatpak update, and give the "
                         "application --device=all"},
    [SANDBOX_SNAP] = {"snap", "a Snap sandbox",
                      "Connect the snap's opengl interface, or use a build that is no snap"},
    [SANDBOX_STEAM] = {"steam", "Steam's container",
                       "Steam brings the host's graphics drivers in, but not its OpenCL drivers. "
                       "Start the program outside the Steam Linux Runtime"},
};

const struct vendor *knowledge_of_library(const char *library)
{
    for (const struct vendor *vendor = knowledge_vendors; vendor->icd; vendor++) {
        if (list_matches(vendor->libraries, os_path_name(library)) ||
            list_matches(vendor->libraries, os_path_name(real_path(library))))
            return vendor;
    }
    return NULL;
}

const struct vendor *knowledge_of_gpu(const struct gpu *gpu)
{
    for (const struct vendor *vendor = knowledge_vendors; vendor->icd; vendor++) {
        if (gpu->maker ? gpu->maker == vendor->pci
                       : gpu->module && list_matches(vendor->modules, gpu->module))
            return vendor;
    }
    return NULL;
}

const char *knowledge_of_symptom(const char *words)
{
    for (size_t i = 0; i < COUNT_OF(symptoms); i++) {
        if (text_matches(symptoms[i][0], words))
            return symptoms[i][1];
    }
    return NULL;
}
