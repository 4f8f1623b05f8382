/* An instruction-level simulator of RDNA3 (gfx1100), in wave32 and wave64. It runs machine code and knows
 * nothing of the IR, so it is an independent check on what the compiler emits. Its semantics are those of
 * AMD's ISA guide. This header is for compute kernels, and graphics.h for vertex and pixel shaders.
 *
 * It has the scalar and vector ALUs with their modifiers and float modes, DPP and the permutes, loads, stores
 * and atomics on buffers and on global, flat, scratch and LDS memory, interpolation, exports, calls and
 * barriers. It decodes image instructions, and leaves the texels to a texture unit that its user supplies. It
 * lacks GDS, WMMA, 16-bit interpolation and image instructions, and v_trig_preop_f64.
 *
 * Where it differs from a GPU:
 * - The approximate instructions (rcp, rsq, sqrt, exp, log, sin, cos) return the correctly rounded value, as
 *   far as the host's wider arithmetic finds it. The hardware's may be less exact.
 * - There is no timing. An instruction ends before the next starts, but it is an error to use its result
 *   before the wait that the hardware needs. Waves take turns and lanes go in order, so every run is the
 * same.
 * - Registers, LDS and scratch memory start as bytes of 0xcd, and an access past their end is an error.
 */
#pragma once

#include "base/error.h"
#include "jit/gpu/sim/texture_unit.h"

/* Loaded code. Any number of threads may run it at once. */
typedef struct rdna_kernel rdna_kernel;

/* Host memory that a kernel may touch. The kernel addresses it as the host does. */
typedef struct rdna_region {
    void *data;
    size_t size;
    bool read_only;
} rdna_region;

/* What running code has around it. */
typedef struct rdna_environment {
    const rdna_region *regions;
    size_t region_count;
    uint64_t step_limit; /* on the instructions that one workgroup's waves execute; 0 for 100 million */
    rdna_texture_unit *texture_unit; /* without one, an image instruction is an error */
    void *texture_context;
    uint64_t *executed; /* if not NULL, gains the number of instructions that are executed */
} rdna_environment;

typedef struct rdna_dispatch {
    /* The kernarg block, with any hidden arguments. It is copied, and padded with zeros as needed. */
    const void *arguments;
    size_t argument_size;
    uint32_t group_count[3]; /* workgroups in the grid */
    uint32_t group_size[3];  /* work-items in a workgroup, 1 to 1,024 in all */
    uint32_t first_group[3];
    rdna_environment environment;
} rdna_dispatch;

/* Loads the kernel `name` from an HSA code object, linked or relocatable; if `name` is NULL, the first one.
 * Keeps no pointer to `object`. NULL on failure. */
rdna_kernel *rdna_load(const void *object, size_t size, const char *name, tw_error *error);

void rdna_free(rdna_kernel *kernel);

/* Runs the workgroups one after another on this thread, which must be in IEEE floating-point mode. An unknown
 * opcode or modifier, a missing wait, an access outside the regions and passing the step limit are errors
 * that name the instruction and its offset; memory then holds what was written so far. */
bool rdna_run(rdna_kernel *kernel, const rdna_dispatch *dispatch, tw_error *error);
