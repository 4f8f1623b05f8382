/* The work that is waiting to be drawn. Draws are cut into chunks, which the workers shade, clip and bin on
 * their own; each tile then takes its triangles from the chunks in order. */
#pragma once

#include "raster/program/variant.h"

enum {
    RASTER_CHUNK_PRIMITIVES = 2048,
    RASTER_CHUNK_OUTLINES = 512, /* of triangles that are drawn as their edges or their corners */
    RASTER_CHUNK_VERTICES = 3 * RASTER_CHUNK_PRIMITIVES,
};

/* Pixels from (left, top) to (right, bottom), both included. Empty when right < left or bottom < top. */
typedef struct raster_box {
    int32_t left, top, right, bottom;
} raster_box;

static inline raster_box raster_box_of(VkRect2D rect)
{
    int64_t right = (int64_t)rect.offset.x + rect.extent.width - 1,
            bottom = (int64_t)rect.offset.y + rect.extent.height - 1;
    return (raster_box){MAX(rect.offset.x, 0), MAX(rect.offset.y, 0),
                        (int32_t)MIN(right, RASTER_MAX_IMAGE_SIZE - 1),
                        (int32_t)MIN(bottom, RASTER_MAX_IMAGE_SIZE - 1)};
}

static inline raster_box raster_box_intersect(raster_box a, raster_box b)
{
    return (raster_box){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                        MIN(a.bottom, b.bottom)};
}

static inline bool raster_box_is_empty(raster_box box)
{
    return box.right < box.left || box.bottom < box.top;
}

/* What hierarchical depth needs to know of a draw. */
typedef struct raster_depth_order {
    int direction; /* 1 where lesser depths pass, -1 where greater ones do, and 0 for any other test */
    bool writes;
    bool is_plain; /* it has a direction, and its triangles' own depths alone decide, ahead of shading */
    float step;    /* depths that differ by more stay apart in the buffer's format */
} raster_depth_order;

/* A draw, with its state reduced to kernels and to what the C stages need. */
typedef struct raster_draw_state {
    raster_uniforms uniforms;
    const struct raster_simd_stages *lanes;
    raster_kernel *vertex_kernel;
    raster_kernel *depth_kernel;    /* NULL unless depth is tested ahead of shading */
    raster_kernel *fragment_kernel; /* NULL if there is nothing to shade */

    VkPrimitiveTopology topology;
    unsigned vertices_per_primitive; /* of each primitive */
    const uint8_t *indices;
    uint32_t index_size;      /* 0 without indices */
    uint32_t present_indices; /* any after them are zero */
    int32_t first_vertex;
    bool restarts, last_vertex_provokes;
    bool mixes_instances; /* in its chunks and waves */

    const raster_linkage *linkage;
    uint32_t varying_stride;
    uint32_t planes; /* that clip, as an outcode's bits */
    VkPolygonMode polygon_mode;
    VkLineRasterizationModeEXT line_mode;
    float line_width;

    raster_box bounds;   /* the scissor, the viewport and the render area */
    raster_box viewport; /* in subpixels */
    bool splits_pixels;  /* a side of the viewport passes between the samples of a pixel */
    bool culls_clockwise, culls_counter_clockwise, front_is_clockwise;
    float bias_constant, bias_slope, bias_clamp;
    bool bias_follows_exponent; /* with a float depth buffer */
    raster_depth_order depth_order;

    int32_t sample_reach;             /* how far from a pixel's centre its samples lie, in subpixels */
    uint16_t drawn_samples;           /* the pipeline's sample mask, as a quad's coverage */
    _Atomic uint64_t *samples_passed; /* an occlusion query's count, or NULL */

    bool tests_depth_late; /* in the fragment kernel */
    bool shades_hidden;    /* a pixel that is drawn over still affects depth, buffers or its subgroup */
    bool observes_wave;    /* its fragment shader can tell which quads share a wave */
    bool reads_tile;       /* the fragment kernel does */
    bool makes_blocks;     /* a large triangle may be drawn as whole blocks */
    bool hides;            /* every pixel that reaches the fragment kernel has all its colour replaced */
} raster_draw_state;

static inline bool raster_draws_triangles(const raster_draw_state *job)
{
    return job->vertices_per_primitive == 3;
}

/* A corner of a piece of a primitive: of a clipped triangle, or of the rectangle of a line or a point. */
typedef struct raster_clipped_vertex {
    raster_screen_vertex screen;
    float weights[2]; /* of the primitive's second and third vertex */
} raster_clipped_vertex;

typedef struct raster_clipped_triangle {
    raster_clipped_vertex corners[3];
    float depth_slope; /* in an outline, that of its triangle */
} raster_clipped_triangle;

enum {
    /* In place of a piece: the vertices' own triangle, and one for raster/simd to scan. */
    RASTER_SMALL = UINT16_MAX
};

/* A triangle that has been through culling. */
typedef struct raster_primitive {
    uint16_t vertices[3]; /* in the chunk; the first provokes */
    uint16_t piece;       /* 1 + its index in the chunk's pieces, or 0 if it is the vertices' own triangle */
} raster_primitive;

/* Consecutive primitives of one instance of a draw, or all those of several. */
typedef struct raster_chunk {
    const raster_draw_state *job;
    uint32_t instance, instance_count, view;
    uint32_t first,
        count; /* the positions, among the draw's vertices or indices, where its primitives may start */
    uint32_t strip_start; /* the position where the strip or fan at `first` began */

    /* From the geometry stage. */
    const raster_screen_vertex *screen;
    const uint8_t *varyings;
    const raster_primitive *primitives;
    const raster_clipped_triangle *pieces;
} raster_chunk;

/* The primitives of one chunk that may touch one tile. */
typedef struct raster_bin_entry {
    struct raster_bin_entry *next; /* a later chunk's, in the same tile */
    uint32_t chunk;                /* its index in the batch */
    uint32_t count;
    uint16_t primitives[];
} raster_bin_entry;

/* The tiles of a render pass. They are aligned to the image, not to the render area. */
typedef struct raster_grid {
    uint32_t left, top, columns, count;
} raster_grid;
