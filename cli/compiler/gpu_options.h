/* The options of `compile` and `run` for a GPU target. */
#pragma once

#include "cli/options/options.h"
#include "jit/gpu/gpu.h"

typedef struct compiler_gpu_options {
    uint32_t wave; /* 0 for the profile's */
    bool exact_math;
} compiler_gpu_options;

/* --wave and --exact-math. */
extern const option compiler_gpu_option_table[];

/* The profile that --profile, which may be NULL, or TILEWAVE_PROFILE names. Without either it is that of
 * `target`, which is NULL for the CPU. --wave sets its subgroup size. */
bool compiler_choose_profile(const char *spelling, const gpu_target *target,
                             const compiler_gpu_options *options, ir_profile *profile, tw_error *error);

/* From now on, if LLVM gives up, the process ends with a message about this shader and STATUS_BAD_INPUT. */
void compiler_catch_llvm_failure(const char *shader);
