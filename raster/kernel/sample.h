#pragma once

#include "ir/builder.h"
#include "raster/kernel/kernel.h"

/* Emits the value of a sample, a fetch or an image query, with the formats and filters of the key built in.
 * The op's image and sampler are still `resource`s, which will become the addresses of their descriptors. */
ir_instr *raster_build_image_op(ir_builder *b, const raster_kernel_source *source, const ir_instr *instr);
