/* Kernels, and the cache of a shader's kernels by key. A kernel is a shader with fixed function around it,
 * built for one combination of draw state. The key holds that state, and the kernels of one shader are
 * its variants. */
#pragma once

#include "base/hash.h"
#include "jit/kernel.h"
#include "raster/check/check.h"
#include "raster/observe/observer.h"
#include "raster/simulate/simulator.h"

typedef struct raster_kernel {
    jit_kernel *code; /* NULL until it is prepared, and again once it is evicted */
    const watchdog_alarm *alarm;
    uint32_t memory_size; /* of a compute kernel, for one workgroup */
    bool is_observed;     /* it is traced, or its shader has observations */
    raster_kernel_source source;
    struct raster_variants *variants;
    struct raster_kernel *next;

    uint64_t last_use;             /* the serial number of a raster_kernel_list */
    uint64_t expected_invocations; /* of the work that waits for it to be prepared */
    bool is_optional;              /* it only saves time, so it is no error if it cannot be prepared */
    bool is_given_up;              /* it is optional, and could not be prepared */
    bool is_compiled_only;         /* it is optional, and saves no time in the interpreter */

    /* See raster/draw/block_variant.h. */
    struct raster_kernel *_Atomic block_variant; /* workers may read this while a later pass is planned */
    bool is_block_variant_decided;
    _Atomic uint32_t blocks_drawn;
    struct raster_kernel *_Atomic scan_kernel; /* see raster/draw/scan_kernel.h */
} raster_kernel;

/* The kernels of one shader, or those of one kind that has no shader. Set the first five fields; the
 * others start as zero. */
typedef struct raster_variants {
    raster_build_function *build;
    const raster_shader *shader;
    const raster_linkage *linkage;
    unsigned width;
    bool may_widen; /* as in jit_request */

    arena arena;
    hash_map by_key;
    hash_map texture_states; /* the combinations of texture state that have kernels of their own */
    raster_kernel *kernels;
} raster_variants;

/* Readies a key for its stage's part to be filled in. */
static inline void raster_clear_key(raster_key *key)
{
    memset(key, 0, offsetof(raster_key, textures));
}

/* Completes a key with the formats and filters of the shader's textures, and returns the key's kernel,
 * which may not have been prepared yet. Only the first few combinations of textures get kernels with
 * sampling inlined; the rest share a kernel that calls sampler functions. `descriptors` are those of
 * raster_uniforms. Returns NULL if memory runs out. */
raster_kernel *raster_variants_find(raster_variants *variants, raster_key *key,
                                    const raster_descriptor_array *descriptors);
void raster_variants_free(raster_variants *variants);

/* `params` is the struct of raster/kernel/abi.h that suits the kernel. Returns false once the timeout has
 * passed; the kernel may then have left its results unwritten. */
static inline bool raster_run_kernel(const raster_kernel *kernel, const void *params)
{
    if (watchdog_says_stop(kernel->alarm))
        return false;
    if (kernel->source.shader && kernel->source.shader->machine_code)
        raster_run_simulated_kernel(kernel->code, &kernel->source, params);
    else if (kernel->is_observed)
        raster_run_observed_kernel(kernel->code, &kernel->source, params);
    else if (kernel->source.shader && kernel->source.shader->site_count)
        raster_run_checked_kernel(kernel->code, kernel->source.shader, params);
    else
        jit_kernel_run(kernel->code, params);
    return !watchdog_says_stop(kernel->alarm);
}
