/* The memory that the rasterizer's C code and its generated kernels share. */
#pragma once

#include "ir/invoke.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/limits.h"

enum {
    RASTER_TILE_SIZE = 64, /* pixels along a side */
    RASTER_TILE_PIXELS = RASTER_TILE_SIZE * RASTER_TILE_SIZE,
    RASTER_TILE_ROW_SHIFT = 5, /* a row has 1 << this quads */
    RASTER_QUAD_PIXELS = 4,
    RASTER_QUAD_MASK = (1 << RASTER_QUAD_PIXELS) - 1, /* a quad's coverage of one sample */
    RASTER_TILE_QUADS = RASTER_TILE_PIXELS / RASTER_QUAD_PIXELS,

    RASTER_BLOCK_SIZE = 8,
    RASTER_BLOCK_PIXELS = RASTER_BLOCK_SIZE * RASTER_BLOCK_SIZE,
    RASTER_BLOCK_QUADS = RASTER_BLOCK_PIXELS / 4,
    RASTER_BLOCKS_ACROSS = RASTER_TILE_SIZE / RASTER_BLOCK_SIZE,
    RASTER_TILE_BLOCKS = RASTER_BLOCKS_ACROSS * RASTER_BLOCKS_ACROSS,

    /* Triangles are clipped this far outside the largest image. That keeps their edge functions within 32
     * bits across a tile. */
    RASTER_GUARD_BAND = 8000,

    RASTER_MEMORY_ALIGNMENT = 64, /* of a workgroup's */
};

/* Where a vertex attribute comes from. An element past the last is zeros. */
typedef struct raster_fetch_state {
    const uint8_t *address;
    uint32_t stride, last;
    uint32_t divisor; /* at least 1 */
} raster_fetch_state;

typedef struct raster_stencil_face {
    uint32_t reference, compare_mask, write_mask; /* of 8 bits */
} raster_stencil_face;

/* What stays the same for a whole draw. */
typedef struct raster_uniforms {
    const uint8_t *push_constants;
    const raster_descriptor_array *descriptors; /* by the program's bindings; none is empty */
    ir_host_function *run_sampler_function;
    struct raster_sampler_functions *sampler_functions;
    const raster_fetch_state *fetch_states; /* by location */
    uint32_t base_vertex, base_instance, draw_index;
    float viewport_scale[3], viewport_offset[3];
    float blend_constants[4];
    float depth_range[2], depth_bounds[2]; /* the least and the greatest */
    raster_stencil_face stencil[2];        /* front, back */
    uint32_t subpixel_bits; /* the profile's: vertices snap to that many of the RASTER_SUBPIXEL_BITS */
} raster_uniforms;

typedef float raster_vec4 __attribute__((vector_size(16)));
typedef int32_t raster_ivec4 __attribute__((vector_size(16)));

/* A vertex after the perspective divide, with x and y in subpixels. */
typedef struct raster_screen_vertex {
    _Alignas(16) int32_t x;
    int32_t y;
    float z, inverse_w;
} raster_screen_vertex;

/* In the parameters below, `records` is for a shader that the sanitizer guards. It has the words that each
 * lane reports, for whole waves, or is NULL. */

/* The vertex kernel shades `count` vertices. It works in whole waves, so each array has room for that. */
typedef struct raster_vertex_params {
    const raster_uniforms *uniforms;
    uint64_t count, instance, view;
    const uint32_t *indices;
    const uint32_t *instances; /* in place of `instance`, where the key mixes them */
    raster_screen_vertex *screen;
    raster_vec4 *clip; /* homogeneous, with the viewport already applied to x and y */
    /* A bit for each plane that a vertex is outside of, or near enough to for the clipper to decide. */
    uint32_t *outcodes;
    float *point_sizes;
    uint8_t *varyings;
    uint32_t *records;
} raster_vertex_params;

/* A triangle, set up for one tile. Its planes give (z, 1/w, b1/w, b2/w) at a pixel, where b1 and b2 are the
 * weights of the second and third vertex. A piece of a clipped triangle keeps the whole one's vertices. */
typedef struct raster_triangle {
    raster_vec4 at_origin, per_x, per_y;
    float origin[2]; /* in pixels from the centre of the tile's first */
    uint32_t front_facing;
    const uint8_t *varyings[3];
} raster_triangle;

/* Four pixels of one triangle. A tile's pixels are stored quad after quad, in the order of `position`, and
 * its samples one whole tile after another. */
typedef struct raster_quad {
    uint16_t triangle;   /* its index */
    uint16_t rasterized; /* with several samples, the coverage before any test */
    uint16_t position;
    uint16_t coverage; /* a bit a lane, for each sample in turn */
} raster_quad;

/* Converts between a quad's position and the pixel at its top left, in the tile's coordinates. */

static inline uint32_t raster_quad_position(int32_t x, int32_t y)
{
    return (uint32_t)y / 2 << RASTER_TILE_ROW_SHIFT | (uint32_t)x / 2;
}

static inline int32_t raster_quad_x(uint32_t position)
{
    return 2 * (int32_t)(position & bit_mask(RASTER_TILE_ROW_SHIFT));
}

static inline int32_t raster_quad_y(uint32_t position)
{
    return 2 * (int32_t)(position >> RASTER_TILE_ROW_SHIFT);
}

/* A bit for each block of a tile, row by row. */
typedef uint64_t raster_blocks;

typedef struct raster_block_results {
    raster_blocks whole, partial; /* where all samples have passed, and where some but not all have */
    uint64_t passed[RASTER_TILE_BLOCKS][RASTER_MAX_SAMPLES]; /* a bit a lane, for each quad of the block */
} raster_block_results;

/* The fragment kernel shades `count` quads, at least one. Where it reads the tile, no two quads of a wave
 * may cover one pixel. The depth kernel tests them, drops those that fail, and returns the new count.
 *
 * A kernel that takes blocks reads no quads. It draws every sample of `blocks`, at least one, with the first
 * of the triangles. */
typedef struct raster_fragment_params {
    const raster_uniforms *uniforms;
    raster_quad *quads;
    uint64_t count;
    uint32_t *count_left;
    raster_blocks blocks;
    raster_block_results *block_results; /* the depth kernel's */
    uint64_t *samples_passed;            /* a kernel that counts them adds to it */
    const raster_triangle *triangles;
    uint64_t tile_x, tile_y; /* in pixels */
    uint64_t view;
    uint8_t *depth, *stencil;
    uint8_t *colors[RASTER_MAX_COLOR_TARGETS];
    uint32_t *records;
} raster_fragment_params;

/* The resolve kernel combines all the samples of a tile's buffer into the first. */
typedef struct raster_resolve_params {
    uint8_t *tile;
} raster_resolve_params;

/* One workgroup. Its memory is zeroed, and holds its shared variables and then the state of its waves. */
typedef struct raster_compute_params {
    const raster_uniforms *uniforms;
    uint64_t workgroup_id[3], workgroup_count[3];
    uint8_t *memory;
    uint32_t *records;
} raster_compute_params;
