#pragma once

#include "base/array.h"
#include "raster/geometry.h"
#include "raster/shade.h"
#include "raster/tile.h"

enum {
    RASTER_MAX_TARGETS = RASTER_MAX_COLOR_TARGETS + 1
};

/* All that one thread writes while it works. */
typedef struct raster_worker {
    raster_binner *binner;
    raster_queue queue;
    _Alignas(64) uint8_t buffers[RASTER_MAX_TARGETS * RASTER_TILE_PIXELS * RASTER_MAX_TEXEL_SIZE];
} raster_worker;

/* The render pass at hand. */
typedef struct raster_recording {
    raster_pass pass;
    raster_box area;
    raster_grid grid;
    raster_target targets[RASTER_MAX_TARGETS];
    unsigned target_count;

    arena arena; /* for the rest */
    ARRAY(raster_chunk) chunks;
    ARRAY(raster_kernel *) uncompiled;
    bool *is_started; /* by tile: an earlier batch has applied the load ops and stored every attachment */
    bool has_failed;
} raster_recording;

struct raster_device {
    ir_profile profile;
    struct raster_check *check; /* NULL without TILEWAVE_CHECK */
    jit *jit;
    pool *pool;
    raster_worker **workers;
    raster_variants depth_kernels;
    raster_recording recording;
};
