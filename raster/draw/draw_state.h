/* A draw after planning: its kernels, and all that binning and the tiles need to know of its state.
 * raster_plan_draw fills it in, and nothing changes it afterwards. */
#pragma once

#include "raster/draw/box.h"
#include "raster/draw/commands.h"
#include "raster/draw/topology.h"
#include "raster/program/variant.h"

enum {
    RASTER_MAX_MIXED_DRAW = 128 /* the most vertices or indices of a draw whose instances share waves */
};

/* What Hi-Z needs to know of a draw's depth test. See raster/tile/hi_z.h. */
typedef struct raster_hi_z_state {
    int direction; /* 1 where lesser depths pass, -1 where greater ones do, and 0 for any other test */
    bool writes;
    bool can_cull; /* the test has a direction, and a triangle's depth plane alone decides it */
    uint8_t bits;  /* of a stored depth: 16 or 24 of UNORM, or 32 of float */
    float step;    /* depths that differ by more than this stay apart in the buffer's format */
} raster_hi_z_state;

/* What a draw needs if its vertex kernel cannot feed the rasterizer directly. That is so with tessellation, a
 * geometry shader, transform feedback, a rasterized stream other than 0 or a query about primitives, and if
 * primitives choose their layer or viewport or have an ID. */
typedef struct raster_stage_plan {
    raster_kernel *kernels[IR_STAGE_FRAGMENT]; /* by stage; NULL for one that is absent */
    bool has_lower_left_domain;
    uint32_t chunk_primitives; /* the most input primitives in a chunk */
    uint32_t amplification;    /* a guess at the vertices that each of those becomes */

    raster_counters counters;
    raster_feedback_buffer *feedback;

    uint32_t rasterized_stream, layer_count; /* the count is 0 with multiview, where the view is the layer */
    /* The draw is planned once for each viewport that its primitives can choose. The first is the draw
     * itself. */
    const struct raster_draw_state *viewports[RASTER_MAX_VIEWPORTS];
    uint32_t viewport_count;
    bool viewports_overlap;
} raster_stage_plan;

typedef struct raster_draw_state {
    raster_uniforms uniforms;
    const raster_stage_plan *stages; /* NULL if the vertex kernel feeds the rasterizer directly */
    raster_kernel *vertex_kernel;    /* with `stages`, the projection kernel */
    raster_kernel *early_z_kernel;   /* NULL unless depth or stencil is tested before shading */
    raster_kernel *fragment_kernel;  /* NULL if there is nothing to shade */

    /* Primitive assembly. */
    VkPrimitiveTopology topology;
    raster_topology shape;           /* of the input primitives */
    unsigned vertices_per_primitive; /* of those that are rasterized */
    const uint8_t *indices;
    uint32_t count;           /* of vertices or indices */
    uint32_t index_size;      /* 0 without indices */
    uint32_t present_indices; /* any indices after these read as zero */
    int32_t first_vertex;
    bool restarts, last_vertex_provokes;
    bool mixes_instances; /* several small instances share a chunk, and a wave of the vertex kernel */

    /* Clipping, and turning points, lines and outlines into triangles. */
    const raster_linkage *linkage;
    uint32_t varying_stride;
    uint32_t planes; /* the planes that clip, as the bits of an outcode */
    VkPolygonMode polygon_mode;
    VkLineRasterizationModeEXT line_mode;
    float line_width;
    raster_stipple stipple;
    bool draws_line_strips; /* the stipple pattern runs on from one line to the next */

    /* Culling and triangle set-up. */
    raster_box bounds;           /* the pixels inside the scissor, the viewport and the render area */
    raster_box viewport;         /* in subpixels */
    bool viewport_splits_pixels; /* a side of the viewport passes between the samples of a pixel */
    bool culls_clockwise, culls_counter_clockwise, front_is_clockwise;
    float bias_constant, bias_slope, bias_clamp;
    bool bias_follows_exponent; /* with a float depth buffer, the constant bias scales with the depth */
    raster_hi_z_state hi_z;

    /* MSAA and queries. */
    int32_t sample_reach; /* how far from a pixel's centre its samples lie, in subpixels; 0 without MSAA */
    uint32_t sample_count;
    raster_sample_shifts sample_shifts;
    uint32_t sample_mask;             /* the pipeline's, in the layout of a quad's coverage */
    _Atomic uint64_t *samples_passed; /* an occlusion query's count, or NULL */

    /* What a tile may assume of the fragment kernel. */
    raster_slots used_slots, written_slots; /* the attachments that the draw may touch, and change */
    bool is_late_z;                         /* the kernel tests depth and stencil itself, after the shader */
    bool is_opaque; /* it replaces all the colour of every sample that it is given, so it hides earlier draws
                     */
    bool
        shades_when_hidden; /* it must run even for hidden pixels: they affect depth, buffers or a subgroup */
    bool observes_wave;     /* its shader can tell which quads share a wave */
    bool reads_tile;        /* it blends, keeps some channels, or tests depth */
    bool interlocks;        /* no wave may hold two quads at one position */
    bool makes_blocks;      /* it may be given a large triangle as whole blocks, in place of quads */

    const struct raster_draw_state *traced; /* what stands for the draw in the traced pixel's tile; or NULL */
    bool is_traced;                         /* this is such a stand-in */
} raster_draw_state;

static inline bool raster_draws_triangles(const raster_draw_state *draw)
{
    return draw->vertices_per_primitive == 3;
}

/* Whether its primitives are points, lines or outlines, which are drawn as rectangles. */
static inline bool raster_is_widened(const raster_draw_state *draw)
{
    return !raster_draws_triangles(draw) || draw->polygon_mode != VK_POLYGON_MODE_FILL;
}

/* Whether each of its points goes to the tiles whole, and not as two triangles. Those have the same planes,
 * so only sample masks and subgroups could tell. */
static inline bool raster_keeps_points_whole(const raster_draw_state *draw)
{
    return draw->vertices_per_primitive == 1 && draw->sample_count == 1 && !draw->observes_wave;
}

/* Whether each of its rectangles needs a raster_line. */
static inline bool raster_describes_lines(const raster_draw_state *draw)
{
    return draw->stipple.factor || draw->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH;
}

static inline unsigned raster_draw_quad_records(const raster_draw_state *draw)
{
    return raster_quad_records(draw->sample_count);
}

static inline void raster_count(const raster_draw_state *draw, raster_statistic which, uint64_t count)
{
    if (draw->stages && draw->stages->counters.statistics[which])
        *draw->stages->counters.statistics[which] += count;
}

/* False for a draw that only runs its pre-rasterization stages, for the sake of what those store or count. */
static inline bool raster_draws_pixels(const raster_draw_state *draw)
{
    return draw->early_z_kernel || draw->fragment_kernel;
}

/* The same for any of a draw's viewports. */
static inline bool raster_stages_draw_pixels(const raster_stage_plan *plan)
{
    for (uint32_t i = 0; i < plan->viewport_count; i++) {
        if (raster_draws_pixels(plan->viewports[i]))
            return true;
    }
    return false;
}
