/* Building kernels: a shader with fixed function around it, as one IR function. A key holds all the state
 * that shapes the code. Keys are compared as bytes, so they start zeroed and have no padding. */
#pragma once

#include "raster/kernel/abi.h"
#include "raster/kernel/pixel_key.h"
#include "raster/kernel/shader.h"
#include "raster/resource/texture_key.h"

typedef struct raster_vertex_key {
    uint32_t formats[RASTER_MAX_ATTRIBUTES];
    uint32_t per_instance, divided; /* a bit for each location; the second where the divisor is not 1 */
    uint8_t skips_depth_clip, has_signed_depth;
    uint8_t draws_points, mixes_instances;
} raster_vertex_key;

typedef struct raster_blit_key {
    uint32_t from, to;
    uint32_t filtered_dimensions; /* 0 for the nearest texel */
} raster_blit_key;

typedef struct raster_resolve_key {
    uint32_t format, mode; /* the mode is not SAMPLE_ZERO */
} raster_resolve_key;

typedef struct raster_key {
    union {
        raster_vertex_key vertex;
        raster_fragment_key fragment;
        raster_depth_key depth;
        raster_blit_key blit;
        raster_resolve_key resolve;
    };
    uint16_t calls_sampler_functions; /* for every image op, so that no texture matters */
    uint16_t takes_blocks;            /* a depth or fragment kernel does, in place of quads */
    raster_texture_key textures[RASTER_MAX_INLINED_TEXTURES]; /* by slot, up to the shader's last */
} raster_key;

typedef struct raster_kernel_source {
    const raster_shader *shader; /* NULL for the depth kernel */
    const raster_linkage *linkage;
    const raster_key *key;
    unsigned width;
} raster_kernel_source;

/* Each returns a module that is ready for pass_finish. Call them in ir_try. */
typedef ir_module *raster_build_function(arena *a, arena *scratch, const raster_kernel_source *source);

/* The profile's subgroup size for a shader that can tell. For any other, the fastest wave on a CPU with that
 * many lanes in a register. */
unsigned raster_choose_width(const raster_shader *shader, unsigned register_lanes);
