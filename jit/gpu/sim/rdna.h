/* An instruction-level simulator of RDNA3 (gfx1100) for compute kernels, in wave32 and wave64. It runs
 * machine code and knows nothing of the IR, so it is an independent check on what the compiler emits. Its
 * semantics are those of AMD's ISA guide, and have not been compared with hardware.
 *
 * It has the scalar and vector ALUs with their modifiers and float modes, DPP and the permutes, loads, stores
 * and atomics on global, flat, scratch and LDS memory, calls and barriers. It lacks buffer, image, export and
 * interpolation instructions, GDS, WMMA, the cube and most dot-product and video opcodes, and
 * v_trig_preop_f64.
 *
 * Where it differs from a GPU:
 * - The approximate instructions (rcp, rsq, sqrt, exp, log, sin, cos) return the correctly rounded value, as
 *   far as the host's wider arithmetic finds it. The hardware's may be less exact.
 * - There is no timing. An instruction ends before the next starts, so a missing wait or an unguarded hazard
 *   passes unseen. Waves take turns and lanes go in order, so every run is the same.
 * - Registers, LDS and scratch memory start as bytes of 0xcd, and an access past their end is an error.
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
    /* The kernarg block, with any hidden arguments. It is copied, and padded with zeros as needed. */
    const void *arguments;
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
