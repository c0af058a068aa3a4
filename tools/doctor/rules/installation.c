#include "installation.h"

#include "common/remedies/remedy.h"
#include "common/system.h"
#include "doctor/report/findings.h"

static void add_loss(const struct site_fault *fault)
{
    const char *cause = "it has since been removed or damaged";

    if (fault->other_maker)
        cause =
            format("an installer has since replaced it with another file (%s)", fault->other_maker);
    findings_add((struct finding){
        .is_problem = true,
        .code = "install_replaced",
        .subject = fault->lost,
        .cause = format("clshim install put this here, but %s", cause),
        .remedy = "Install it again, or run clshim uninstall to accept the change",
        .command = remedy_install(NULL),
    });
}

void installation_check(const struct site_faults *faults)
{
    for (size_t i = 0; i < faults->count; i++) {
        if (faults->items[i].lost)
            add_loss(&faults->items[i]);
        else
            findings_add((struct finding){
                .is_problem = true,
                .code = "install_overridden",
                .subject = system_loader_name,
                .cause = format("clshim is installed, but %s", faults->items[i].overridden),
            });
    }
}
