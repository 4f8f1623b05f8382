/* Running the shaders of tests/compute/kernels. Each is dispatched as 3 x 1 x 1 workgroups, reads random
 * words at binding 0, and writes to zeros at binding 1. None has a result that depends on a race. */
#pragma once

#include "raster/raster.h"
#include "tests/test.h"

enum {
    KERNELS_GROUPS = 3,
    KERNELS_WORDS = 8192, /* in each buffer */
};

/* Fills in a zeroed `result` with what a kernel should give in subgroups of that size. */
typedef void kernels_model(const uint32_t *source, unsigned subgroup_size, uint32_t *result);

/* Checks the interpreter and the JIT against the model: at each subgroup size from 4 to 128 if the kernel can
 * tell, and else at the first three. The sizes take the CPU's instruction sets in turn. */
void kernels_check(const char *name, kernels_model *model);
