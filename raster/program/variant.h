/* Generated kernels, one for each key that a draw has asked for. */
#pragma once

#include "base/hash.h"
#include "base/os/pool.h"
#include "jit/jit.h"
#include "raster/kernel/kernel.h"

typedef struct raster_kernel {
    jit_entry *entry; /* NULL until it is compiled */
    jit_code *code;
    const watchdog_alarm *alarm;
    uint32_t memory_size; /* of a compute kernel, for one workgroup */
    raster_build_function *build;
    raster_kernel_source source;
    struct raster_kernel *next;

    bool is_optional; /* it only saves time, so it is no error if it cannot be compiled */
    bool is_given_up; /* an optional one that has failed */

    /* See block_kernel.h. */
    struct raster_kernel *twin;
    bool is_twin_decided;
    _Atomic uint32_t blocks_met;
} raster_kernel;

/* The kernels of one shader, or the depth kernels. Set the first four fields; the others start as zero. */
typedef struct raster_variants {
    raster_build_function *build;
    const raster_shader *shader;
    const raster_linkage *linkage;
    unsigned width;

    arena arena;
    hash_map by_key;
    hash_map texture_states; /* that have kernels of their own */
    raster_kernel *kernels;
} raster_variants;

/* Readies a key for its stage's part to be filled in. */
static inline void raster_clear_key(raster_key *key)
{
    memset(key, 0, offsetof(raster_key, textures));
}

/* Completes a key with the state of the shader's textures, and gives its kernel, which may not have been
 * compiled yet. Past a few such states, the rest share kernels that call routines. `descriptors` are those of
 * raster_uniforms. NULL if memory runs out. */
raster_kernel *raster_variants_find(raster_variants *variants, raster_key *key,
                                    const raster_descriptor_array *descriptors);
void raster_variants_free(raster_variants *variants);

/* Compiles kernels, several at once. One that fails stays uncompiled, which is an error unless it is
 * optional. */
bool raster_compile_kernels(jit *j, pool *workers, raster_kernel *const *kernels, uint32_t count,
                            tw_error *error);

/* For a shader with sites: it also counts what the guards report. */
void raster_run_checked_kernel(const raster_kernel *kernel, const void *params);

/* `params` is the struct of abi.h that suits the kernel. False once the time is up: it may then have left its
 * results unwritten. */
static inline bool raster_run_kernel(const raster_kernel *kernel, const void *params)
{
    if (watchdog_says_stop(kernel->alarm))
        return false;
    if (kernel->source.shader && kernel->source.shader->site_count)
        raster_run_checked_kernel(kernel, params);
    else
        kernel->entry(params);
    return !watchdog_says_stop(kernel->alarm);
}
