/* The structures that the rasterizer's C code shares with its kernels. A kernel is a function that the JIT
 * generates for one combination of shader and pipeline state. Each kernel takes one of the raster_*_params
 * structs below.
 *
 * The units of work are these:
 *
 *   tile   64x64 pixels of the framebuffer. One thread renders a tile, in buffers of its own.
 *   block  8x8 pixels of a tile. Where a triangle covers whole blocks, a kernel can skip coverage masks.
 *   quad   2x2 pixels at even coordinates. They are shaded together, so that a shader can take derivatives.
 *   wave   The invocations that a kernel runs at once with SIMD instructions, one in each lane. The number
 *          of lanes is the wave's width. In a fragment kernel, each four lanes in a row hold one quad.
 *
 * A quad's coverage has a bit for each of its pixels. With MSAA it has such a group of bits for each sample,
 * so bit (4 * sample + lane) says whether that sample of that lane's pixel is covered. With four samples:
 *
 *    lanes        bit     15 14 13 12   11 10  9  8    7  6  5  4    3  2  1  0
 *   +---+---+     lane     3  2  1  0    3  2  1  0    3  2  1  0    3  2  1  0
 *   | 0 | 1 |     sample   ---- 3 ----   ---- 2 ----   ---- 1 ----   ---- 0 ----
 *   +---+---+
 *   | 2 | 3 |     0x0003 is the top two pixels without MSAA.
 *   +---+---+     0x1111 is all four samples of the top left pixel.
 *
 * A tile's buffers are not stored in rows of pixels. They are stored in rows of 32 quads, with the four
 * texels of each quad side by side, so that one vector load fetches a quad. A quad's index in that order is
 * its "position". These are the indices of the texels in a tile's top four rows:
 *
 *          x=0   1     2   3     4   5           62  63
 *   y=0  |   0   1 |   4   5 |   8   9 | ... | 124 125 |    positions 0 to 31
 *     1  |   2   3 |   6   7 |  10  11 | ... | 126 127 |
 *     2  | 128 129 | 132 133 | 136 137 | ... | 252 253 |    positions 32 to 63
 *     3  | 130 131 | 134 135 | 138 139 | ... | 254 255 |
 *
 * So pixel (5, 3) is lane 3 of the quad at position 34, and is texel 4 * 34 + 3 = 139. With MSAA, a buffer
 * holds sample 0 of the whole tile, then sample 1 of the whole tile, and so on.
 */
#pragma once

#include "ir/invoke.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/limits.h"

enum {
    RASTER_TILE_SIZE = 64, /* pixels along a side */
    RASTER_TILE_PIXELS = RASTER_TILE_SIZE * RASTER_TILE_SIZE,
    RASTER_TILE_ROW_SHIFT = 5, /* log2 of the number of quads in a tile's row */
    RASTER_QUAD_SIZE = 2,      /* pixels along a side */
    RASTER_QUAD_PIXELS = RASTER_QUAD_SIZE * RASTER_QUAD_SIZE,
    RASTER_QUAD_MASK = (1 << RASTER_QUAD_PIXELS) - 1, /* a quad's coverage of one sample */
    RASTER_TILE_QUADS = RASTER_TILE_PIXELS / RASTER_QUAD_PIXELS,

    RASTER_BLOCK_SIZE = 8,
    RASTER_BLOCK_PIXELS = RASTER_BLOCK_SIZE * RASTER_BLOCK_SIZE,
    RASTER_BLOCK_QUADS = RASTER_BLOCK_PIXELS / RASTER_QUAD_PIXELS,
    RASTER_BLOCKS_ACROSS = RASTER_TILE_SIZE / RASTER_BLOCK_SIZE,
    RASTER_TILE_BLOCKS = RASTER_BLOCKS_ACROSS * RASTER_BLOCKS_ACROSS,

    /* Triangles are clipped this many pixels outside the largest image. That keeps their edge functions
     * within 32 bits across a tile. */
    RASTER_GUARD_BAND = 8000,

    RASTER_MEMORY_ALIGNMENT = 64, /* of a compute workgroup's memory, in bytes */
};

/* The vertex fetch state of one attribute: element i is at address + i * stride. An element whose index is
 * above `last` reads as zeros. */
typedef struct raster_fetch_state {
    const uint8_t *address;
    uint32_t stride, last;
    uint32_t divisor; /* the instance divisor, which is at least 1 */
} raster_fetch_state;

/* The dynamic stencil state for front faces or for back faces. */
typedef struct raster_stencil_face {
    uint32_t reference, compare_mask, write_mask; /* 8 bits each */
} raster_stencil_face;

/* What an instrumented kernel needs; see observe.h. */
typedef struct raster_observing {
    struct raster_observer *observer;
    const char *label;     /* the program's debug label, or NULL */
    uint32_t draw;         /* its number in the pass */
    uint32_t traced_pixel; /* x + 64 y, in its tile */
    /* These are set for each run of the kernel. */
    ir_host_function *report;
    void *run;
    struct observe_counter *counters;
} raster_observing;

/* What a kernel with the sanitizer's checks needs; see raster/check/run.c. */
typedef struct raster_checking {
    const uint8_t *watches; /* for each binding of the program: 0 if no probe need look at its accesses */
    /* These have a bit for each attachment's slot. */
    uint16_t written; /* the draw may change it */
    uint8_t replaced; /* a fragment's result does not depend on what was there */
    uint8_t replaced_if_opaque;
    uint8_t needed_alphas; /* by output location: blending or coverage reads the shader's alpha */
    uint8_t quad_records;  /* see raster_quad_records */
    bool allows_feedback;  /* a fragment may sample its own pixel */
    /* These are set for each run of the kernel. */
    ir_host_function *probe;
    void *run;
} raster_checking;

/* What the kernel of a simulated shader needs; see stage/stand_in.h. It is set for each run of the kernel. */
typedef struct raster_simulating {
    ir_host_function *run_wave;
    void *run;
    struct gpu_wave *wave;
} raster_simulating;

/* The values that stay the same for a whole draw or dispatch. Kernels read them as they run, so changing one
 * needs no new kernel. */
typedef struct raster_uniforms {
    const uint8_t *push_constants;
    const raster_descriptor_array *descriptors; /* one for each binding of the program; none is empty */
    /* For the image ops that are not inlined: the C function to call, and its context. See
     * stage/sampler_function.h. */
    ir_host_function *run_sampler_function;
    struct raster_sampler_functions *sampler_functions;
    const raster_fetch_state *fetch_states; /* indexed by attribute location */
    uint32_t base_vertex, base_instance, draw_index;
    uint32_t viewport_index;
    float viewport_scale[3], viewport_offset[3];
    float blend_constants[4];
    float depth_range[2], depth_bounds[2]; /* minimum, maximum */
    raster_stencil_face stencil[2];        /* front, back */
    uint32_t subpixel_bits; /* the fraction bits that vertices snap to; at most RASTER_SUBPIXEL_BITS */
    raster_observing observing;
    raster_checking checking;
    raster_simulating simulating;
} raster_uniforms;

typedef float raster_vec4 __attribute__((vector_size(16)));
typedef int32_t raster_ivec4 __attribute__((vector_size(16)));

/* A vertex after the perspective divide, with x and y in subpixels. */
typedef struct raster_screen_vertex {
    _Alignas(16) int32_t x;
    int32_t y;
    float z, inverse_w;
} raster_screen_vertex;

/* In the parameters below, `records` is for a shader that has the sanitizer's checks. It has a record for
 * each lane, rounded up to whole waves, in which the lane sets a bit when a check fails. It may be NULL. */

/* The vertex kernel shades `count` vertices. It reads and writes whole waves, so each array must have room
 * for `count` rounded up to the wave's width. If later stages follow, it fills only `io`.
 *
 * The projection kernel has the same results, and no shader: it takes the vertices in `io` that `indices`
 * names. */
typedef struct raster_vertex_params {
    const raster_uniforms *uniforms;
    uint64_t count, instance, view;
    const uint32_t *indices;
    const uint32_t *instances; /* one for each vertex, replacing `instance` if the key has mixes_instances */
    raster_screen_vertex *screen;
    raster_vec4 *clip; /* homogeneous, with the viewport already applied to x and y */
    /* Each vertex's outcode: a bit for each clip plane that the vertex is outside of, or so near to that the
     * clipper must decide. See clip_planes.h. */
    uint32_t *outcodes;
    float *point_sizes;
    uint8_t *varyings;
    uint8_t *io;                   /* vertices in the shader's output layout */
    const uint32_t *primitive_ids; /* one for each vertex, if the linkage needs them */
    uint32_t *records;
} raster_vertex_params;

enum {
    /* Each vertex that a geometry shader emits has a tag: its stream, and this bit. */
    RASTER_STARTS_STRIP = 1 << 8,
};

/* The parameters of the kernels that take primitives. Each has `count` lanes' worth of work, and as in the
 * vertex kernel, its outputs must have room for whole waves. A lane is:
 *
 *   tessellation control      a patch, whose invocations it runs in turn
 *   tessellation evaluation   a point of a patch's domain; each four lanes in a row share their patch
 *   geometry                  an invocation for a primitive, counted from `first`
 */
typedef struct raster_stage_params {
    const raster_uniforms *uniforms;
    uint64_t count, first, view;
    const uint8_t *inputs; /* vertices in the shader's input layout */
    uint64_t input_size;   /* the vertices in an input primitive or patch */
    /* The vertices of each primitive. For tessellation evaluation, the patch of each four lanes instead. */
    const uint32_t *indices;
    const uint32_t *primitive_ids;
    uint8_t *patches; /* the per-patch variables; the control kernel needs them and its outputs zeroed */
    const float *coordinates; /* (u, v) for each point of a domain */
    /* Vertices in the shader's output layout. Each lane has room for the most that it can make. */
    uint8_t *outputs;
    uint32_t *emit_counts, *emit_tags; /* for each lane of a geometry kernel, and for each of its outputs */
    uint8_t *state; /* what the control kernel's lanes keep across barriers; it must be zeroed */
    uint32_t *records;
} raster_stage_params;

/* The line that a triangle is half of, for stippling and smoothing. It is measured in pixels. */
typedef struct raster_line {
    float start[2], direction[2]; /* the direction has length 1 */
    float length, radius;
    float stipple_start; /* how far the pattern has come at the line's start */
} raster_line;

/* A triangle, set up for one tile. It has four plane equations, one in each vector component, which give
 * (z, 1/w, b1/w, b2/w) at any pixel:
 *
 *   value(x, y) = at_origin + per_x * (x - origin[0]) + per_y * (y - origin[1])
 *
 * b1 and b2 are the barycentrics of the second and third vertex; pixel/inputs.c shows how they are used. A
 * triangle that the clipper made keeps the varyings of the original, and its barycentrics refer to the
 * original's vertices. */
typedef struct raster_triangle {
    raster_vec4 at_origin, per_x, per_y;
    float origin[2]; /* in pixels, from the centre of the tile's top left pixel */
    uint32_t front_facing;
    uint32_t event; /* if it covers the traced pixel, its index among the trace's events */
    const uint8_t *varyings[3];
    const raster_line *line; /* only in a draw of smooth or stippled lines */
} raster_triangle;

/* One quad of one triangle. Kernels load this as two 32-bit words, so the order of the fields matters. */
typedef struct raster_quad {
    uint16_t triangle;   /* an index into raster_fragment_params.triangles */
    uint16_t rasterized; /* with MSAA, the coverage before any depth or stencil test */
    uint16_t position;
    uint16_t coverage; /* the samples to draw */
} raster_quad;

enum {
    /* Where `rasterized` starts in a raster_quad's first word, and `coverage` in its second. */
    RASTER_COVERAGE_SHIFT = 16,
    RASTER_RECORD_SAMPLES = 4, /* that one raster_quad has bits for */
    RASTER_RECORD_BITS = RASTER_RECORD_SAMPLES * RASTER_QUAD_PIXELS,
};

/* With eight samples, a quad takes two raster_quads in a row, which have the same triangle and position. The
 * second has the bits of samples 4 to 7. That keeps the record small for all other draws. */
static inline unsigned raster_quad_records(unsigned sample_count)
{
    return sample_count > RASTER_RECORD_SAMPLES ? 2 : 1;
}

static inline uint32_t raster_quad_coverage(const raster_quad *quad, unsigned records)
{
    return quad[0].coverage | (records > 1 ? (uint32_t)quad[1].coverage << RASTER_RECORD_BITS : 0);
}

/* Writes a quad that no test has seen yet. Returns its end, or `out` if it covers nothing. */
static inline raster_quad *raster_append_quad(raster_quad *out, unsigned records, uint16_t triangle,
                                              uint16_t position, uint32_t coverage)
{
    for (unsigned i = 0; i < records; i++) {
        uint16_t bits = (uint16_t)(coverage >> RASTER_RECORD_BITS * i);
        out[i] = (raster_quad){triangle, bits, position, bits};
    }
    return out + (coverage ? records : 0);
}

/* These convert between a quad's position and the pixel at its top left, in the tile's coordinates. */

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

/* What the early-Z kernel found in a set of blocks. */
typedef struct raster_block_results {
    raster_blocks whole, partial; /* the blocks where all samples passed, and where only some did */
    uint64_t passed[RASTER_TILE_BLOCKS][RASTER_RECORD_SAMPLES]; /* a bit for each pixel, quad after quad */
} raster_block_results;

/* A box of a tile in which the scan kernel is to test one triangle. The edge functions are negative outside
 * the triangle. Their values are for the first pixel of the box's first quad, and their steps for one pixel.
 */
typedef struct raster_scan_box {
    _Alignas(16) int32_t values[3];
    uint32_t triangle;
    _Alignas(16) int32_t per_x[3];
    _Alignas(16) int32_t per_y[3];
    _Alignas(16) int32_t left;
    int32_t top, right, bottom; /* inclusive, in the tile's pixels; the box is not empty */
} raster_scan_box;

/* A strip is a row of quads that the scan kernel tests at once. It is reported as a raster_quad whose
 * position is the first quad's, and whose coverage has the bits of each quad in turn. */
enum {
    RASTER_STRIP_QUADS = 4,
    RASTER_STRIP_PIXELS = RASTER_STRIP_QUADS * RASTER_QUAD_PIXELS,
};

/* The parameters of the fragment kernel and of the early-Z (depth) kernel.
 *
 * The fragment kernel shades `count` quads, at least one. If it reads the tile, as it does for blending or
 * late-Z, no two quads of a wave may cover the same pixel. The early-Z kernel tests the quads, removes from
 * the array those in which no sample passes, and stores the new count in `*count_left`.
 *
 * The block variant of either kernel reads no quads. It processes every sample of `blocks`, which must not be
 * empty, with triangles[0].
 *
 * The scan kernel reads `count` of `boxes`, at least one. It writes the strips in which some pixel passes to
 * `quads`, which has room for one more, and stores their number in `*count_left`. */
typedef struct raster_fragment_params {
    const raster_uniforms *uniforms;
    raster_quad *quads;
    uint64_t count;
    uint32_t *count_left;
    const raster_scan_box *boxes;
    raster_blocks blocks;
    raster_block_results *block_results; /* written by the early-Z kernel's block variant */
    uint64_t *samples_passed;            /* for occlusion queries; the kernel adds to it */
    const raster_triangle *triangles;
    uint64_t tile_x, tile_y; /* in pixels */
    uint64_t view, layer;
    uint8_t *depth, *stencil;
    uint8_t *colors[RASTER_MAX_COLOR_TARGETS];
    uint8_t *table; /* PASS_TABLE_SIZE bytes, for the kernel to use as it likes during a call */
    uint32_t *records;
} raster_fragment_params;

/* The MSAA resolve kernel combines the samples of one of a tile's buffers, and overwrites sample 0 with the
 * result. */
typedef struct raster_resolve_params {
    uint8_t *tile;
} raster_resolve_params;

/* The compute kernel runs one workgroup. `memory` must be zeroed. It holds the shared variables, and then the
 * state that the waves keep across barriers. */
typedef struct raster_compute_params {
    const raster_uniforms *uniforms;
    uint64_t workgroup_id[3], workgroup_count[3];
    uint8_t *memory;
    uint32_t *records;
} raster_compute_params;

/* The parameters of a shader's kernel. All of them start with the uniforms. */
typedef union raster_any_params {
    raster_vertex_params vertex;
    raster_stage_params stage;
    raster_fragment_params fragment;
    raster_compute_params compute;
} raster_any_params;

static inline size_t raster_params_size(ir_stage stage)
{
    return stage == IR_STAGE_VERTEX     ? sizeof(raster_vertex_params)
           : stage == IR_STAGE_FRAGMENT ? sizeof(raster_fragment_params)
           : stage == IR_STAGE_COMPUTE  ? sizeof(raster_compute_params)
                                        : sizeof(raster_stage_params);
}
