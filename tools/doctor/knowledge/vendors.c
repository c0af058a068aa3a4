#include "vendors.h"

#include "common/files.h"
#include "os_path.h"

#define RENDER_NODE "/dev/dri/renderD*"

/* A GPU gets the first row that serves it. */
const struct vendor vendors_known[] = {
    /* NVIDIA's driver README, and its guides to the Container Toolkit and to CUDA on WSL. */
    {
        .maker = "NVIDIA",
        .pci = 0x10DE,
        .title = "NVIDIA's driver",
        .page = "https://www.nvidia.com/drivers",
        .icd = "nvidia",
        .cache_off = {"CUDA_CACHE_DISABLE", "1"},
        .other_modules = "nouveau, nova*",
        .libraries = "libnvidia-opencl.so*, nvopencl*.dll",
        .places = "libnvidia-opencl.so.1, nvopencl64.dll, nvopencl32.dll, "
                  "/usr/local/nvidia/lib*/libnvidia-opencl.so.1, "
                  "/usr/lib/*/nvidia/current/libnvidia-opencl.so.1",
        .modules = "nvidia",
        .matches_module = true,
        .nodes = "/dev/nvidiactl, /dev/nvidia?, /dev/nvidia-uvm",
        .variables = "CUDA_*",
        .packages = {"nvidia-opencl-icd", "libnvidia-compute-*", "xorg-x11-drv-nvidia-cuda",
                     "opencl-nvidia", "nvidia-compute-G06"},
        .for_nodes = "Have root run nvidia-modprobe -c 0, and nvidia-modprobe -u -c 0, which load "
                     "the modules and make their nodes",
        .for_other_module = "Install NVIDIA's own kernel module, keep the other from loading, and "
                            "restart. Or keep that module, and use Mesa's rusticl",
        .for_container_nodes = "Start the container with --gpus all",
        .for_container_library =
            "The library must be the host's, so install none here. Start the container with --gpus "
            "all, and with compute in NVIDIA_DRIVER_CAPABILITIES",
        .for_wsl = "NVIDIA's driver offers no OpenCL under WSL. Run the program on Windows itself, "
                   "or use PoCL",
    },
    /* ROCm's installation and Docker guides, and its list of variables. */
    {
        .maker = "AMD",
        .pci = 0x1002,
        .title = "the OpenCL runtime of AMD's ROCm",
        .page = "https://rocm.docs.amd.com",
        .icd = "amdocl64",
        .other_modules = "radeon",
        .for_other_module = "This driver cannot use radeon, so use Mesa's OpenCL instead",
        .libraries = "libamdocl*.so*, amdocl*.dll",
        .places =
            "libamdocl64.so, amdocl64.dll, amdocl.dll, /opt/rocm/lib/libamdocl64.so, "
            "/opt/rocm*/lib/libamdocl64.so, /opt/rocm*/opencl/lib/libamdocl64.so, "
            "/opt/rocm*/opencl/lib/x86_64/libamdocl64.so, /opt/amdgpu-pro/lib/*/libamdocl64.so",
        .modules = "amdgpu",
        .nodes = "/dev/kfd, " RENDER_NODE,
        .variables = "ROCR_*, HSA_*, HIP_VISIBLE_DEVICES, CUDA_VISIBLE_DEVICES, GPU_*, AMD_*",
        .switches = {{"ROC_ENABLE_PRE_VEGA", "1"}},
        .packages = {"rocm-opencl-icd", "rocm-opencl-icd", "rocm-opencl", "rocm-opencl-runtime"},
        .for_nodes = "Use a kernel whose amdgpu module supports compute on this GPU",
        .for_container_nodes = "Start the container with --device /dev/kfd --device /dev/dri",
        .for_unserved = "Each release of ROCm supports only some GPUs, and Mesa's rusticl serves "
                        "most others",
    },
    /* The README, FAQ and LEGACY_PLATFORMS.md of intel/compute-runtime. */
    {
        .maker = "Intel",
        .pci = 0x8086,
        .title = "Intel's compute runtime",
        .page = "https://github.com/intel/compute-runtime",
        .icd = "intel",
        .cache_off = {"NEO_CACHE_PERSISTENT", "0"},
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
        .for_container_nodes = "Start the container with --device /dev/dri",
        .for_unserved = "A GPU that is newer than the driver needs a newer release, and so does "
                        "one that the xe module drives",
    },
    /* Arm's and Rockchip's libmali packages. */
    {
        .maker = "Arm Mali",
        .title = "Arm's libmali, from the board's maker",
        .icd = "mali",
        .other_modules = "panfrost, panthor",
        .libraries = "libmali*.so*, libGLES_mali.so",
        .places = "libMaliOpenCL.so.1, libmali.so.1, libmali.so, /usr/lib/*/mali*/libmali*.so*, "
                  "/usr/lib/mali*/libmali*.so*, /usr/lib/*/libmali-*.so, /usr/lib/libmali-*.so",
        .modules = "mali",
        .nodes = "/dev/mali?",
        .for_nodes = "Use a kernel with Arm's own mali module",
        .for_other_module =
            "Use a kernel with Arm's own mali module. Or keep this kernel, and use Mesa's rusticl",
        .for_container_nodes = "Start the container with --device /dev/mali0",
    },
    {
        .maker = "Qualcomm Adreno",
        .title = "Qualcomm's Adreno driver, from the device's maker",
        .icd = "adreno",
        .other_modules = "msm*",
        .for_other_module = "Use the maker's kernel. Or keep this kernel, and use Mesa's rusticl",
        .libraries = "libOpenCL_adreno.so*",
        .places = "libOpenCL_adreno.so.1",
        .modules = "kgsl",
    },
    {
        .maker = "Vivante",
        .title = "Vivante's driver, from the board's maker",
        .icd = "vivante",
        .other_modules = "etnaviv",
        .for_other_module = "Use a kernel with the galcore module",
        .libraries = "libVivanteOpenCL.so*",
        .places = "libVivanteOpenCL.so",
        .modules = "galcore",
        .nodes = "/dev/galcore",
    },
    /* Mesa's list of variables. */
    {
        .serves_any_gpu = true,
        .title = "Mesa's rusticl",
        .page = "https://docs.mesa3d.org/rusticl.html",
        .icd = "rusticl",
        .cache_off = {"MESA_SHADER_CACHE_DISABLE", "true"},
        .libraries = "libRusticlOpenCL.so*",
        .places = "libRusticlOpenCL.so.1",
        .modules = "panfrost, panthor, msm*, v3d, asahi",
        .variables = "RUSTICL_*, MESA_*, GALLIUM_*",
        .switches = {{"RUSTICL_ENABLE",
                      "iris,radeonsi,nouveau,panfrost,freedreno,v3d,asahi,llvmpipe"}},
        .packages = {"mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL",
                     "opencl-rusticl-mesa, opencl-mesa", "Mesa-libRusticlOpenCL"},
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
        .cache_off = {"POCL_KERNEL_CACHE", "0"},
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

const char vendors_gpu_nodes[] =
    RENDER_NODE ", /dev/kfd, /dev/nvidia?, /dev/nvidiactl, "
                "/dev/nvidia-uvm, /dev/mali?, /dev/kgsl-3d?, /dev/galcore, /dev/dxg";

const struct vendor *vendors_of_library(const char *library)
{
    for (const struct vendor *vendor = vendors_known; vendor->icd; vendor++) {
        if (list_matches(vendor->libraries, os_path_name(library)) ||
            list_matches(vendor->libraries, os_path_name(real_path(library))))
            return vendor;
    }
    return NULL;
}

const struct vendor *vendors_of_gpu(unsigned maker, const char *module)
{
    for (const struct vendor *vendor = vendors_known; vendor->icd; vendor++) {
        if (maker && maker == vendor->pci)
            return vendor;
        if (!maker && module && list_matches(vendor->modules, module))
            return vendor;
    }
    return NULL;
}

bool vendors_read_variable(const char *name)
{
    for (const struct vendor *vendor = vendors_known; vendor->icd; vendor++) {
        if (list_matches(vendor->variables, name))
            return true;
    }
    return false;
}
