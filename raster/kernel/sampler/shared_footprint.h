/* Bilinear filtering where a quad's lanes take neighbouring texels, as they do in a blur or any other pass
 * over a whole picture.
 *
 * The four footprints then overlap in a small window. A quad reads each texel of that once, with a channel in
 * each lane, which takes no transposing. Its four results are turned back to a lane each at the end. The sums
 * are those of the plain filter, in the same order.
 */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* Whether that is possible and pays. */
bool raster_has_windows(const raster_texture *t);

/* A value as the wave's first lane has it. */
ir_instr *raster_from_first_lane(ir_builder *b, ir_instr *value);
/* Whether every lane is active, is not at an edge, and is as many whole texels from the first lane as it is
 * places in the grid. All then have the same weights. */
ir_instr *raster_fits_windows(const raster_texture *t, ir_instr *const positions[2], ir_instr *is_at_edge);
/* Only where they fit. `offset` is that of the first lane's first texel. */
void raster_filter_windows(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                           ir_instr *const weights[4], ir_instr *channels[4]);
