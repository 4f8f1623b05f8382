/* An instruction-level simulator of RDNA3 (gfx1100) for compute kernels, in wave32 and wave64. It runs
 * machine code and knows nothing of the IR, so it is an independent check on what the compiler emits.
 *
 * The approximate instructions (rcp, rsq, sqrt, exp, log, sin, cos) return the correctly rounded value, where
 * the hardware may be one unit in the last place away.
 */
#pragma once

#include "base/error.h"

typedef struct rdna_kernel rdna_kernel;

/* Host memory that a kernel may touch. The kernel addresses it as the host does. */
typedef struct rdna_region {
    void *data;
    size_t size;
    bool read_only;
} rdna_region;

typedef struct rdna_dispatch {
    const void
        *arguments; /* the kernarg block; copied, and padded with zeros to the size the kernel states */
    size_t argument_size;
    uint32_t group_count[3]; /* workgroups in the grid */
    uint32_t group_size[3];  /* work-items in a workgroup, 1 to 1,024 in all */
    const rdna_region *regions;
    size_t region_count;
    uint64_t step_limit; /* on the instructions that one workgroup's waves execute; 0 for 100 million */
} rdna_dispatch;

/* Loads the kernel `name` from an HSA code object, linked or relocatable; if `name` is NULL, the first one.
 * Keeps no pointer to `object`. NULL on failure. */
rdna_kernel *rdna_load(const void *object, size_t size, const char *name, tw_error *error);
void rdna_free(rdna_kernel *kernel);

/* Runs the workgroups one after another on this thread, which must be in IEEE floating-point mode. An unknown
 * opcode or modifier, an access outside the regions and passing the step limit are errors that name the
 * instruction and its offset; memory then holds what was written so far. One run of a kernel at a time. */
bool rdna_run(rdna_kernel *kernel, const rdna_dispatch *dispatch, tw_error *error);
