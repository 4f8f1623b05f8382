/* Where a sampling op lands in its image, and at what level of detail, as IR. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* An anisotropic filter's taps, which are centred on the point. */
typedef struct raster_taps {
    ir_instr *count;   /* a whole f32, from 1 to RASTER_MAX_ANISOTROPY; NULL for an isotropic filter */
    ir_instr *step[3]; /* between the coordinates of one and the next */
} raster_taps;

/* All but `is_linear`, which depends on the level of detail. */
raster_sample_point raster_find_point(const raster_texture *t, const ir_instr *sample);

/* The level of detail with its bias, before any clamp. */
ir_instr *raster_find_detail(const raster_texture *t, const ir_instr *sample,
                             const raster_sample_point *point, raster_taps *taps);
/* Into the range that the sampler and the op allow. Never NaN. */
ir_instr *raster_clamp_detail(const raster_texture *t, const ir_instr *sample, ir_instr *detail);
/* The level of the view that a clamped detail reads, as an f32. It has a fraction where two are blended. */
ir_instr *raster_select_level(const raster_texture *t, ir_instr *detail);
bool raster_blends_levels(const raster_texture *t);
