/* -D and -I, for every command that compiles a shader. They fill in a glsl_settings. */
#pragma once

#include "cli/options/options.h"

extern const option source_option_table[];
