/* Running ptxas, NVIDIA's assembler. Only ptxas knows the machine code, and so the use of registers. */
#pragma once

#include "jit/gpu/common/target.h"

typedef struct ptxas_result {
    bool is_absent; /* it is not on PATH, under CUDA_PATH or under /usr/local/cuda */
    const char *cubin, *report;
    size_t cubin_size;
} ptxas_result;

/* The results live in the arena, which must have an `on_failure`. */
bool ptxas_assemble(arena *a, const char *chip, const char *ptx, ptxas_result *result, tw_error *error);

/* A gpu_backend's `measure`. */
bool ptxas_measure(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *statistics,
                   tw_error *error);

/* The waves that fit on a multiprocessor, in workgroups of that many threads. */
int nvidia_occupancy(const gpu_target *target, uint32_t threads, const gpu_statistics *statistics);
