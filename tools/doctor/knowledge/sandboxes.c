#include "sandboxes.h"

const struct sandbox_facts sandboxes_known[] = {
    [SANDBOX_NONE] = {0},
    [SANDBOX_CONTAINER] = {"container", "a container",
                           "A GPU needs its nodes passed in, and its driver's library inside"},
    [SANDBOX_FLATPAK] = {"flatpak", "a Flatpak sandbox",
                         "Install the GL extension for your GPU with flatpak update, and give the "
                         "application --device=all"},
    [SANDBOX_SNAP] = {"snap", "a Snap sandbox",
                      "Connect the snap's opengl interface, or use a build that is no snap"},
    [SANDBOX_STEAM] = {"steam", "Steam's container",
                       "Steam brings the host's graphics drivers in, but not its OpenCL drivers. "
                       "Start the program outside the Steam Linux Runtime"},
};
