/* Bilinear filtering where a quad's lanes take neighbouring texels, as they do in a blur or any other pass
 * over a whole picture.
 *
 * The four footprints then overlap in a small window. A quad reads each texel of that once, with a channel in
 * each lane, which takes no transposing. Its four results are turned back to a lane each at the end. The sums
 * are those of the plain filter, in the same order.
 */
#pragma once

#include "raster/kernel/texture.h"

/* Whether that is possible and pays. */
bool raster_has_windows(const raster_texture *t);

/* Whether every lane is active and inside its quad's window. `offset` is that of a lane's first texel, and
 * `is_plain` says that its other three are next to that in memory. */
ir_instr *raster_fits_windows(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                              ir_instr *is_plain);
/* Only where it does. */
void raster_filter_windows(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                           ir_instr *const weights[4], ir_instr *channels[4]);
