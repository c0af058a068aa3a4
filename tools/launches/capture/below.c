#include "below.h"

const struct api_table *below_table;
struct api_table below_hooks;
