/* Sampling a multi-planar image through a YCbCr conversion. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* raster_build_image_op, for a `view` that is a raster_ycbcr_view. */
ir_instr *raster_build_ycbcr_op(ir_builder *b, const ir_instr *instr, ir_instr *view,
                                const raster_texture_key *image, const raster_texture_key *sampler,
                                raster_lane_grid grid);
