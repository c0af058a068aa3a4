#include "trial_child.h"
