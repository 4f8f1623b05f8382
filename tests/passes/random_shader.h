/* Seeded random shaders, written with variables as a front end writes them. Every one terminates
 * under the portable profile. */
#pragma once

#include "tests/ir/kernel.h"

enum {
    RANDOM_WAVE_COUNT = 2
};

typedef struct random_shader {
    const ir_module *module; /* a kernel, as kernel_begin makes them */
    /* Its floats are IR_PRECISE and no NaN's bits are seen, so not even pass_prepare may change its results.
     */
    bool is_exact;
    kernel_io waves[RANDOM_WAVE_COUNT]; /* for any width */
} random_shader;

/* Everything lives in the arena. */
random_shader random_shader_create(arena *a, uint64_t seed);
/* The same, but no two lanes use the same address, which between threads would be a data race. */
random_shader random_shader_create_for_threads(arena *a, uint64_t seed);
