/* A render pass's attachments as the tiles see them: where they are, what the pass has done to them so
 * far, and the clears that are still to be applied. */
#pragma once

#include "raster/geometry/bins.h"
#include "raster/tile/attachment.h"

/* A clear between the draws of a pass (vkCmdClearAttachments). */
typedef struct raster_pending_clear {
    const raster_target *target;
    raster_box box;
    uint32_t first_layer, layer_count;
    uint32_t next_chunk; /* the first chunk of the batch that comes after the clear */
    VkClearColorValue value;
    uint8_t texel[RASTER_MAX_TEXEL_SIZE];
} raster_pending_clear;

typedef struct raster_framebuffer {
    raster_box area; /* the render area, within every attachment */
    raster_tile_grid grid;
    uint32_t view_mask;
    uint32_t layer_count; /* with a view mask, up to the last view */
    raster_target targets[RASTER_SLOT_COUNT];
    unsigned target_count;

    raster_slots loaded, resolved; /* by the pass's load op and resolve attachments */
    raster_slots used, written;    /* by its draws and clears so far */
    raster_slots *stored;          /* for each layer of each tile: those that an earlier batch has stored */
    raster_slots *spare_stored;    /* the two change places for each batch */
    const raster_bin_entry **entries; /* for each tile that is cut into bands */
    uint32_t *listed_tiles;           /* room for those that a batch visits */
    bool needs_whole_tiles; /* a draw could tell if its tiles were cut, and so how many threads there are */
    ARRAY(raster_pending_clear) clears;
} raster_framebuffer;

/* Without attachments, layers have nothing to load or store, so one visit to a tile draws them all. */
static inline bool raster_framebuffer_merges_layers(const raster_framebuffer *framebuffer)
{
    return !framebuffer->target_count && !framebuffer->view_mask;
}

/* These take memory from `a`, and return false if it runs out. */

/* Sets up a zeroed framebuffer. Its targets' resolve kernels may not have been compiled yet. */
bool raster_framebuffer_init(raster_framebuffer *framebuffer, arena *a, const raster_pass *pass,
                             raster_variants *resolve_kernels);
/* A clear of a slot that has no attachment does nothing. */
bool raster_framebuffer_add_clear(raster_framebuffer *framebuffer, arena *a, unsigned slot,
                                  VkClearColorValue value, VkClearRect where, uint32_t next_chunk);
