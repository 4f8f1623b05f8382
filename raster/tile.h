/* A tile's copy of an attachment. It stays in the worker's cache while the tile is drawn, and holds its
 * pixels quad after quad, as the kernels want them. */
#pragma once

#include "raster/batch.h"

enum {
    RASTER_MAX_TEXEL_SIZE = 16
};

/* An attachment of the render pass at hand. */
typedef struct raster_target {
    const raster_image *image;
    unsigned slot; /* its colour location, or RASTER_MAX_COLOR_TARGETS for depth */
    unsigned texel_size;
    VkAttachmentLoadOp load;
    bool store;
    uint8_t clear[RASTER_MAX_TEXEL_SIZE];
} raster_target;

/* `box` is on screen, within one tile. */
void raster_tile_load(const raster_target *target, raster_box box, uint8_t *buffer);
void raster_tile_store(const raster_target *target, raster_box box, uint8_t *buffer);
/* Clears the image itself, for a tile that nothing was drawn in. */
void raster_tile_clear_image(const raster_target *target, raster_box box);
