/* The options that say where test, diff and compare put their results. */
#pragma once

#include "cli/options/options.h"
#include "golden/run/run.h"

/* --junit, --report and --json. The settings of the group are a golden_outputs. */
extern const option output_option_table[];
