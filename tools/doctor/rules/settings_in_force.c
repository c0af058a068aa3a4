#include "settings_in_force.h"

#include "plan.h"
#include "registrations.h"

void chosen_describe(const struct settings *settings)
{
    for (size_t id = 0; id < SETTING_COUNT; id++) {
        const struct setting *setting = &settings->of[id];

        /* Nearly everyone has TERM. */
        for (size_t i = 0; id != SETTING_TERM && i < setting->origin_count; i++) {
            const struct setting_origin *origin = &setting->origins[i];
            struct fact *fact = fact_append(facts_root(), "settings");

            fact_text(fact, "name", settings_definitions[id].variable);
            fact_text(fact, "value", origin->text);
            fact_text(fact, "origin", origin->place ? origin->place : "the environment");
        }
    }
}

const struct chosen *chosen_read(void)
{
    static struct chosen chosen;
    struct settings *settings = &chosen.settings;

    report_listen(REPORT_DEBUG, registrations_note_report);
    settings_read(settings);
    settings_report(settings);
    plan_find_drivers(settings, &chosen.drivers);
    plan_select_drivers(settings, &chosen.drivers);
    plan_layers(settings, &chosen.layers);
    report_listen(REPORT_ALWAYS, NULL);
    plan_find_drivers(settings, &chosen.all);
    chosen_describe(settings);
    if (settings->of[SETTING_PROBE_TIMEOUT].number)
        trial_set_limit((unsigned)settings->of[SETTING_PROBE_TIMEOUT].number);
    return &chosen;
}
