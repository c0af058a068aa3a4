#include "installation.h"

#include "command/install/sites.h"
#include "common/binaries/reader.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/findings.h"

static void check_site(const struct site *site)
{
    struct strings losses = site_losses(site);
    const char *fault = losses.count ? NULL : sites_check(site);
    struct binary now;

    for (size_t i = 0; i < losses.count; i++) {
        const char *cause =
            binary_open(&now, losses.items[i])
                ? "it has since been removed or damaged"
                : format("an installer has since replaced it with another file (%s)", now.maker);

        findings_add((struct finding){
            .is_problem = true,
            .code = "install_replaced",
            .subject = losses.items[i],
            .cause = format("clshim install put this here, but %s", cause),
            .remedy = "Install it again, or run clshim uninstall to accept the change",
            .command = remedy_install(NULL),
        });
    }
    if (fault)
        findings_add((struct finding){
            .is_problem = true,
            .code = "install_overridden",
            .subject = system_loader_name,
            .cause = format("clshim is installed, but %s", fault),
        });
}

void doctor_install(void)
{
    struct site sites[SITES_MOST];
    size_t count = sites_of_system(NULL, sites);

    for (size_t i = 0; i < count; i++) {
        if (site_is_installed(&sites[i]))
            check_site(&sites[i]);
    }
}
