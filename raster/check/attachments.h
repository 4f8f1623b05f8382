/* What the sanitizer is told of a render pass. Each function does nothing if `check` is NULL. */
#pragma once

#include "raster/check/commands.h"
#include "raster/resource/limits.h"

enum {
    RASTER_CHECKED_DEPTH = RASTER_MAX_COLOR_TARGETS, /* the slots are those of a raster_pass */
    RASTER_CHECKED_SLOTS = RASTER_CHECKED_DEPTH + 2
};

typedef struct raster_checked_attachment {
    const raster_image *image, *resolve; /* either may be NULL */
    bool clears, discards_before, discards_after;
} raster_checked_attachment;

typedef struct raster_checked_pass {
    raster_checked_attachment slots[RASTER_CHECKED_SLOTS];
    VkRect2D area;
    uint32_t view_mask, layer_count;
} raster_checked_pass;

void raster_check_begin_pass(raster_check *check, const raster_checked_pass *pass);
void raster_check_clear_attachment(raster_check *check, unsigned slot, VkClearRect where);
/* For a draw that tests depth, or that writes it whatever was there. */
void raster_check_use_depth(raster_check *check, bool reads);
/* `written` has a bit for each slot that a draw or a clear may have changed. */
void raster_check_end_pass(raster_check *check, uint32_t written);
