/* Where a sampling op lands in its image: its coordinates, its level of detail (LOD), and mip selection. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* The samples of an anisotropic filter, which lie along a line centred on the sample point. */
typedef struct raster_anisotropy {
    ir_instr *count;   /* an f32 integer from 1 to RASTER_MAX_ANISOTROPY; NULL for an isotropic filter */
    ir_instr *step[3]; /* the change in the coordinates from one sample to the next */
} raster_anisotropy;

/* Reads an op's coordinates, and projects those of a cube map onto a face. It sets every field except
 * `is_linear`, which depends on the LOD. */
raster_sample_point raster_find_point(const raster_texture *t, const ir_instr *sample);

/* Returns the LOD with its bias added, before any clamp, and fills in `anisotropy`. */
ir_instr *raster_compute_lod(const raster_texture *t, const ir_instr *sample,
                             const raster_sample_point *point, raster_anisotropy *anisotropy);
/* Clamps a LOD to the range that the sampler and the op allow. The result is never NaN. */
ir_instr *raster_clamp_lod(const raster_texture *t, const ir_instr *sample, ir_instr *lod);
/* Mip selection: the level of the view that a clamped LOD reads, as an f32. If two levels are blended, its
 * fraction is the weight of the coarser one. */
ir_instr *raster_select_mip_level(const raster_texture *t, ir_instr *lod);
/* Whether the op blends two mip levels, as trilinear filtering does. */
bool raster_blends_levels(const raster_texture *t);
