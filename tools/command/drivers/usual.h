/* The former names of default_loader.h. */
#pragma once

#include "default_loader.h"

#define usual_environment default_loader_environment
#define usual_include_library default_loader_adopt
#define usual_include_private default_loader_adopt_file
