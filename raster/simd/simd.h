/* The stages that work on many small triangles at once, one in each lane of a register. This folder is built
 * once for each register size, and all builds give the same results in the same order. */
#pragma once

#include "raster/geometry/assemble.h"
#include "raster/geometry/bins.h"
#include "raster/tile/scan.h"

enum {
    /* A small triangle needs no clipping, and the box around it has no more quads than this. So its edge
     * functions are exact in 32 bits. */
    RASTER_SMALL_QUADS = 256,
    RASTER_SMALL_GROUP = 4 * RASTER_MAX_LANES,
    /* Scanning a group may write this many quads. */
    RASTER_GROUP_ROOM = RASTER_SMALL_GROUP * RASTER_SMALL_QUADS + 2 * RASTER_MAX_LANES,
};

/* A small triangle that is to be drawn, or any other that is not known to be invisible. */
typedef struct raster_survivor {
    uint16_t primitive; /* in the assembly */
    uint16_t is_small;
    raster_tile_range tiles; /* of a small one */
} raster_survivor;

/* Small triangles of one job that touch one tile. */
typedef struct raster_small_group {
    uint32_t count;
    const raster_screen_vertex *corners[RASTER_SMALL_GROUP][3];
} raster_small_group;

typedef struct raster_simd_stages {
    /* Fills in the assembly's vertices, corners and vertex count from the first `count` of its indices, to
     * each of which it adds `base`. */
    void (*share_vertices)(raster_assembly *assembly, uint32_t count, uint32_t base);

    /* Takes filled triangles, and returns how many survive. It may write RASTER_MAX_LANES more. */
    uint32_t (*cull)(const raster_draw_state *job, const raster_vertex_params *shaded,
                     raster_assembly *assembly, raster_survivor *survivors);

    /* Writes the covered quads and returns how many. The group's triangles go in `triangles` from `first` on,
     * where there must be room for a full group, and get all but their varyings. */
    uint32_t (*scan)(const raster_draw_state *job, const raster_tile_scissor *window,
                     raster_small_group *group, raster_triangle *triangles, uint32_t first,
                     raster_quad *quads);
} raster_simd_stages;

extern const raster_simd_stages raster_stages_4, raster_stages_8;

/* For an instruction set with that many 32-bit lanes in a register. */
static inline const raster_simd_stages *raster_choose_simd_stages(unsigned register_lanes)
{
#if defined(__x86_64__)
    if (register_lanes >= 8)
        return &raster_stages_8;
#endif
    (void)register_lanes;
    return &raster_stages_4;
}
