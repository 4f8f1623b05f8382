#pragma once

#include "ir/builder.h"
#include "raster/kernel/kernel.h"

/* Emits the value of a sample, a fetch or an image query, for any descriptors that have these keys. `image`
 * is not read for a query of sizes or counts, nor `sampler` for an op that takes none. `quad_columns` is how
 * many of a quad's lanes are likely to lie side by side in the picture: 2, 4, or 0 if there is no telling. It
 * affects only the speed. */
ir_instr *raster_build_image_op(ir_builder *b, const ir_instr *instr, const raster_texture_key *image,
                                const raster_texture_key *sampler, unsigned quad_columns);
