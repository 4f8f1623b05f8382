/* The fixed-function tessellator, which divides a patch's domain into triangles, lines or points. */
#pragma once

#include "raster/kernel/shader.h"

enum {
    RASTER_MAX_PATCH_POINTS = (RASTER_MAX_TESS_LEVEL + 1) * (RASTER_MAX_TESS_LEVEL + 1),
    RASTER_MAX_PATCH_INDICES = 3 * 2 * RASTER_MAX_TESS_LEVEL * RASTER_MAX_TESS_LEVEL,
};

/* As the control shader wrote them. */
typedef struct raster_tess_levels {
    float outer[4], inner[2];
} raster_tess_levels;

/* How one edge is divided. All its segments but the two nearest the middle have the same `length`. */
typedef struct raster_division {
    uint32_t segments, length;
} raster_division;

/* All zero for a patch that is discarded. Patches with equal divisions have equal meshes. */
typedef struct raster_patch_divisions {
    raster_division outer[4], inner[2];
} raster_patch_divisions;

typedef struct raster_patch_mesh {
    uint32_t point_count, index_count;
    float points[RASTER_MAX_PATCH_POINTS][2];   /* (u, v) */
    uint16_t indices[RASTER_MAX_PATCH_INDICES]; /* the points of each primitive in turn */
} raster_patch_mesh;

/* Clamps and rounds the levels that the domain uses. */
raster_patch_divisions raster_divide_patch(const raster_tessellation *modes,
                                           const raster_tess_levels *levels);
/* The winding is that of a domain whose origin is at the upper left. */
void raster_tessellate(const raster_tessellation *modes, const raster_patch_divisions *divisions,
                       raster_patch_mesh *mesh);
