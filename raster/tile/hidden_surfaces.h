/* Hidden-surface removal, as in a tile-based deferred GPU. Early-Z saves shading only for pixels behind
 * what was drawn earlier. This also drops the pixels that passed early-Z, but that a later opaque draw in
 * the quad buffer overwrites. */
#pragma once

#include "raster/tile/quad_buffer.h"

/* All the buffer's quads must have been through early-Z. */
void raster_remove_hidden_surfaces(raster_quad_buffer *buffer);
