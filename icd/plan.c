#include "plan.h"

#include "admit.h"
#include "discovery/by_name.h"
#include "discovery/copies.h"
#include "discovery/discover.h"
#include "isolation/wish.h"
#include "order.h"
#include "os_register.h"

static struct discover_options places(const struct settings *settings)
{
    return (struct discover_options){
        .filenames = settings->of[SETTING_FILENAMES].text,
        .vendors = settings->of[SETTING_VENDORS].text,
        .vendor_path = settings->of[SETTING_VENDOR_PATH].text,
        .vendor_dirs = settings->of[SETTING_VENDOR_DIRS].text,
        .wheel = settings->of[SETTING_WHEEL].text,
        .sort = settings->of[SETTING_SORT].text,
        .layers = settings->of[SETTING_LAYER_LIST].text,
        .layer_path = settings->of[SETTING_LAYER_PATH].text,
        .in_place_of = settings->of[SETTING_IN_PLACE_OF].text,
        .is_numbered = selection_has_number(settings->of[SETTING_DEVICES].text),
    };
}

void plan_find_drivers(const struct settings *settings, struct candidates *list)
{
    const struct discover_options options = places(settings);

    discover_drivers(&options, list);
}

void plan_select_drivers(const struct settings *settings, struct candidates *list)
{
    by_name_select(list, "CLSHIM_DRIVERS", settings->of[SETTING_DRIVERS].text,
                   settings->of[SETTING_DISABLED].text);
    copies_mark(list);
    wish_apply(list, settings->of[SETTING_ISOLATE].text);
}

bool plan_sorts_platforms(const struct settings *settings)
{
    return os_orders_by_devices() && settings->of[SETTING_SORT].number == 0;
}

void plan_load_drivers(const struct settings *settings, struct candidates *list)
{
    const struct driver_options options = {
        .strict = settings->of[SETTING_STRICT].number,
        .assume_icd = settings->of[SETTING_ASSUME_ICD].text != NULL,
    };

    admit_begin(list, settings->of[SETTING_ISOLATE_SHARE].text);
    for (size_t i = 0; i < list->count; i++)
        admit_driver(&list->items[i], &options);
    admit_finish(&options);
    candidates_free(list);
    if (plan_sorts_platforms(settings))
        order_by_devices();
}

void plan_layers(const struct settings *settings, struct candidates *list)
{
    const struct discover_options options = places(settings);

    discover_layers(&options, list);
    by_name_select(list, "CLSHIM_LAYERS", settings->of[SETTING_LAYERS].text, NULL);
}
