#include "examine_drivers.h"

#include "command/drivers/default_loader.h"
#include "doctor/report/describe.h"
#include "doctor/rules/driver_clashes.h"
#include "doctor/rules/driver_faults.h"
#include "doctor/rules/duplicate_devices.h"
#include "doctor/rules/registrations.h"
#include "doctor/rules/unregistered_drivers.h"
#include "doctor/rules/unserved_gpus.h"

struct situation examine_drivers_begin(void)
{
    struct situation situation = {.registered = registration_files_read()};

    describe_settings(&situation.registered->settings);
    return situation;
}

void examine_drivers_judge(const struct situation *situation, const struct candidates *seen)
{
    struct joint_trials together = joint_trials_run(&situation->drivers);

    describe_drivers(&situation->drivers, &together);
    registrations_check_reports(situation->registered);
    registrations_check_variables(situation, seen);
    unregistered_drivers_check(situation, seen, default_loader_environment()->path);
    driver_faults_check(situation);
    driver_clashes_check(situation, &together);
    duplicate_devices_check(situation);
    unserved_gpus_check(situation);
}

const char *examine_drivers_scope(const struct situation *situation)
{
    size_t count = tried_drivers_working_devices(&situation->drivers);

    return format("a test kernel ran correctly on %s", findings_count_of(count, "device"));
}
