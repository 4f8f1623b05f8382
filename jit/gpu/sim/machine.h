/* The waves of one workgroup, and the loop that runs them. Each stage sets their inputs in between. */
#pragma once

#include "jit/gpu/sim/kernel.h"

typedef struct rdna_machine {
    arena memory;
    rdna_kernel *kernel;
    rdna_group group;
    rdna_wave *waves;
    unsigned wave_count;
    uint64_t steps;
} rdna_machine;

/* The machine must not move once it is allocated, and must be freed even after a failure. */
rdna_machine rdna_machine_begin(rdna_kernel *kernel, const rdna_environment *environment, tw_error *error);
bool rdna_machine_allocate(rdna_machine *m, unsigned wave_count);
void rdna_machine_free(rdna_machine *m);

/* Puts each wave at the start of the code, and makes its registers and its memory undefined. */
void rdna_machine_reset(rdna_machine *m);

/* Runs until every wave has ended. */
bool rdna_machine_run(rdna_machine *m);
