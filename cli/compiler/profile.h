/* The profile that `compile` and `run` work under. */
#pragma once

#include "cli/options/device_options.h"
#include "jit/gpu/gpu.h"

/* The profile that --profile or TILEWAVE_PROFILE names. Without either it is that of `target`, which is NULL
 * for the CPU. --wave sets its subgroup size. */
bool compiler_choose_profile(const device_options *options, const gpu_target *target, ir_profile *profile,
                             tw_error *error);
