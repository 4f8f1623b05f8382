#pragma once

#include "base/array.h"
#include "raster/backlog.h"
#include "raster/geometry/binner.h"
#include "raster/program/sampler_functions.h"
#include "raster/tile/attachment.h"
#include "raster/tile/quad_buffer.h"

/* All that one thread writes while it works. */
typedef struct raster_worker {
    raster_binner *binner;
    raster_quad_buffer queue;
    /* A pass packs its targets' tiles at the start. */
    _Alignas(64)
        uint8_t buffers[RASTER_SLOT_COUNT * RASTER_MAX_SAMPLES * RASTER_TILE_PIXELS * RASTER_MAX_TEXEL_SIZE];
} raster_worker;

/* A bit for each slot. */
typedef uint16_t raster_slots;

/* A clear between the draws of a pass. */
typedef struct raster_waiting_clear {
    const raster_target *target;
    raster_box box;
    uint32_t first_layer, layer_count;
    uint32_t next_chunk; /* the first that comes after it */
    uint8_t texel[RASTER_MAX_TEXEL_SIZE];
} raster_waiting_clear;

/* The render pass at hand. */
typedef struct raster_recording {
    raster_pass pass;
    raster_box area;
    raster_grid grid;
    uint32_t layer_count; /* with a view mask, up to the last view */
    raster_target targets[RASTER_SLOT_COUNT];
    unsigned target_count;
    raster_slots loaded, resolved; /* by the pass's own ops */
    raster_slots used, written;    /* by its draws and clears so far */

    const raster_draw_state *last_job; /* of the previous draw, or NULL */

    arena arena; /* for the rest */
    ARRAY(raster_waiting_clear) clears;
    ARRAY(raster_kernel *) uncompiled;
    raster_slots
        *stored; /* for each layer of each tile: those that an earlier batch has put in their images */
    bool has_failed;
} raster_recording;

struct raster_device {
    ir_profile profile;
    struct raster_check *check; /* NULL without TILEWAVE_CHECK */
    jit *jit;
    pool *pool;
    raster_sampler_functions *sampler_functions;
    raster_worker **workers;
    raster_variants depth_kernels, resolve_kernels, blit_kernels;
    raster_recording recording;
    raster_backlog backlog;
};
