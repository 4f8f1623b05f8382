/* The part of a draw's plan that concerns its pixels: early-Z or late-Z, MSAA and blending. */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_pixel_keys {
    bool has_early_z, has_fragment; /* whether the draw needs each kernel */
    raster_depth_key early_z;
    raster_fragment_key fragment;
} raster_pixel_keys;

/* Fills in the keys, and the plan's fields and uniforms that concern pixels. raster_plan_geometry comes
 * first. */
void raster_plan_pixels(const raster_pass *pass, const raster_draw *draw, raster_draw_state *planned,
                        raster_pixel_keys *keys);
