/* A tile's copy of an attachment. It stays in the worker's cache while the tile is rendered. Its pixels
 * are stored quad after quad, so that a kernel loads a quad with one instruction. With MSAA, each sample
 * has a whole tile to itself. */
#pragma once

#include "raster/draw/draw_state.h"

/* An attachment of the current render pass. */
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

/* A rectangle of one layer, in screen coordinates, that lies within one tile. */
typedef struct raster_tile_rect {
    raster_box box;
    uint32_t layer;
} raster_tile_rect;

static inline size_t raster_tile_size(const raster_target *target)
{
    return (size_t)RASTER_TILE_PIXELS * target->texel_size * target->samples;
}

void raster_tile_load(const raster_target *target, raster_tile_rect rect, uint8_t *buffer);
void raster_tile_store(const raster_target *target, raster_tile_rect rect, uint8_t *buffer);
/* The MSAA resolve: combines the samples, and stores the result in the target's resolve image. It
 * overwrites the tile's first sample. */
void raster_tile_resolve(const raster_target *target, raster_tile_rect rect, uint8_t *buffer);
/* Sets every sample of the pixels in `box`. */
void raster_tile_fill(const raster_target *target, raster_box box, const uint8_t *texel, uint8_t *buffer);
/* Writes the target's clear value straight to its image or its resolve image, for a tile that nothing was
 * drawn in. */
void raster_tile_clear_image(const raster_target *target, const raster_image *image, raster_tile_rect rect);
