/* A GPU target, and what compiling for one produces. The public functions of jit/gpu/gpu.h and the
 * vendors' back ends share these types. */
#pragma once

#include "jit/gpu/launch/layout.h"

typedef enum gpu_family {
    GPU_RDNA2,
    GPU_RDNA3,
    GPU_NVIDIA,
} gpu_family;

typedef struct gpu_target {
    const char *name;
    gpu_family family;
    const char *llvm_cpu; /* for a chip that LLVM 19 does not know, an older one whose PTX it takes */
    uint32_t most_waves;  /* on one SIMD (AMD) or one multiprocessor (NVIDIA) */
    /* Of an NVIDIA multiprocessor. LLVM works out AMD's occupancy. */
    uint32_t most_groups, shared_kib;
} gpu_target;

typedef struct gpu_code {
    const char *data; /* followed by a NUL */
    size_t size;
    gpu_layout layout;
} gpu_code;

enum {
    GPU_UNKNOWN = -1
};

/* A figure is GPU_UNKNOWN where the target has no such thing, or only ptxas can tell and it is absent. */
typedef struct gpu_statistics {
    int wave_size;
    int instructions, vector_instructions, scalar_instructions, memory_instructions, branches;
    int code_bytes;
    int vector_registers, scalar_registers;
    int vector_spills, scalar_spills; /* registers */
    int scratch_bytes;                /* of a lane: its spills and local arrays */
    int shared_bytes;
    int occupancy, max_occupancy; /* waves, as gpu_target counts them */
} gpu_statistics;
