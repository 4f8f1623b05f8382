/* The keys that select kernels, and the interface of the functions that build them.
 *
 * A kernel is one IR function that holds a shader and the fixed-function work around it, such as vertex fetch
 * or blending. Its key holds all the state that shapes the code, so draws with the same shaders and equal
 * keys share a kernel. Keys are compared as bytes, so they must start zeroed and have no padding.
 *
 * This folder has what all kernels share. sampler/ builds texture sampling, stage/ wraps a shader in a
 * kernel, and pixel/ builds the kernels that work on a tile. Each of the three includes only those before it.
 */
#pragma once

#include "raster/kernel/abi.h"
#include "raster/kernel/pixel_key.h"
#include "raster/kernel/shader.h"
#include "raster/resource/texture_key.h"

typedef struct raster_vertex_key {
    uint32_t formats[RASTER_MAX_ATTRIBUTES];
    uint32_t per_instance; /* a bit for each location that is fetched by instance */
    uint32_t has_divisor;  /* a bit for each location whose instance divisor is not 1 */
    uint8_t skips_depth_clip;
    uint8_t has_signed_depth; /* the view volume starts at z = -w, as in OpenGL */
    uint8_t draws_points;
    uint8_t mixes_instances; /* one wave may hold vertices of several instances */
    uint32_t feeds_stages;   /* the vertices go on to later stages, and are not projected yet */
} raster_vertex_key;

typedef struct raster_blit_key {
    uint32_t from, to;            /* VkFormats */
    uint32_t filtered_dimensions; /* 0 for the nearest texel */
} raster_blit_key;

typedef struct raster_resolve_key {
    uint32_t format, mode; /* a VkFormat, and a VkResolveModeFlagBits other than SAMPLE_ZERO */
    uint32_t sample_count;
} raster_resolve_key;

typedef struct raster_key {
    union {
        raster_vertex_key vertex;
        raster_fragment_key fragment;
        raster_depth_key depth;
        raster_blit_key blit;
        raster_resolve_key resolve;
    };
    uint8_t calls_sampler_functions; /* no image op is inlined, so the kernel works with any textures */
    uint8_t takes_blocks;            /* selects the block variant of an early-Z or fragment kernel */
    uint8_t takes_boxes;             /* selects the scan kernel in place of an early-Z kernel */
    uint8_t is_traced;               /* it reports what happens to the traced pixel or invocation */
    raster_texture_key textures[RASTER_MAX_INLINED_TEXTURES]; /* by slot, up to the shader's last */
} raster_key;

/* Everything that a kernel is built from. */
typedef struct raster_kernel_source {
    const raster_shader *shader; /* NULL for the early-Z, resolve and blit kernels */
    const raster_linkage *linkage;
    const raster_key *key;
    unsigned width; /* lanes in a wave */
} raster_kernel_source;

/* Builds a kernel in `a`, as a module that is ready for pass_finish. Call it in ir_try. */
typedef ir_module *raster_build_function(arena *a, arena *scratch, const raster_kernel_source *source);

/* Chooses the width of a shader's waves. A shader that can observe its subgroup gets the profile's subgroup
 * size. Any other gets the width that should be fastest on a CPU with `register_lanes` lanes in a SIMD
 * register. */
unsigned raster_choose_width(const raster_shader *shader, unsigned register_lanes);
