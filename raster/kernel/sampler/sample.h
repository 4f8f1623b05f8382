/* The entry point of texture sampling: emits the IR for one image op, specialized for a format and a sampler
 * state. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* Emits the value of a sample, a gather, a fetch or an image query, for any descriptors that have these keys.
 * `view` is the address of the raster_view. `image` is not read for a query of sizes or counts, nor `sampler`
 * for an op that takes none. */
ir_instr *raster_build_image_op(ir_builder *b, const ir_instr *instr, ir_instr *view,
                                const raster_texture_key *image, const raster_texture_key *sampler,
                                raster_lane_grid grid);
