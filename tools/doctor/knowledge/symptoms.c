#include "symptoms.h"

#include "text.h"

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
    {"*linker command failed*", "The system's linker failed. Install or repair binutils and the C "
                                "library's development package"},
    /* intel/compute-runtime's sources. */
    {"*Small BAR*",
     "Switch Resizable BAR on in the machine's firmware, or use another release of the driver"},
};

const char *symptoms_remedy(const char *words)
{
    for (size_t i = 0; i < COUNT_OF(symptoms); i++) {
        if (text_matches(symptoms[i][0], words))
            return symptoms[i][1];
    }
    return NULL;
}
