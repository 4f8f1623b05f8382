/* A tile's copy of an attachment. It stays in the worker's cache while the tile is drawn, and holds its
 * pixels quad after quad, as the kernels want them. Each sample has a whole tile to itself. */
#pragma once

#include "raster/draw/draw_state.h"

enum {
    RASTER_MAX_TEXEL_SIZE = 16
};

/* An attachment of the render pass at hand. */
typedef struct raster_target {
    const raster_image *image;
    const raster_image *resolve;   /* NULL for none */
    raster_kernel *resolve_kernel; /* NULL where the first sample is the result */
    unsigned slot;
    unsigned texel_size, samples;
    size_t offset; /* of its tile in a worker's buffers */
    bool store;
    uint8_t clear[RASTER_MAX_TEXEL_SIZE];
} raster_target;

/* Pixels of one layer, on screen and within one tile. */
typedef struct raster_tile_rect {
    raster_box box;
    uint32_t layer;
} raster_tile_rect;

static inline size_t raster_tile_size(const raster_target *target)
{
    return (size_t)RASTER_TILE_PIXELS * target->texel_size * target->samples;
}

void raster_tile_load(const raster_target *target, raster_tile_rect patch, uint8_t *buffer);
void raster_tile_store(const raster_target *target, raster_tile_rect patch, uint8_t *buffer);
/* Stores the samples' resolved value in the target's resolve image. That takes the first sample's place. */
void raster_tile_resolve(const raster_target *target, raster_tile_rect patch, uint8_t *buffer);
/* Sets every sample of the pixels in `box`. */
void raster_tile_fill(const raster_target *target, raster_box box, const uint8_t *texel, uint8_t *buffer);
/* Gives the target's clear value to one of its two images, for a tile that nothing was drawn in. */
void raster_tile_clear_image(const raster_target *target, const raster_image *image, raster_tile_rect patch);
