/* The back end for AMD's RDNA2 and RDNA3. */
#pragma once

#include "jit/gpu/common/backend.h"

extern const gpu_backend amd_backend;

enum {
    AMD_MAX_DISTANCES = 8 /* for clipping and culling together */
};

/* The attribute that holds gl_PointCoord: the first that no input takes, or IR_MAX_LOCATIONS. */
unsigned amd_point_attribute(const ir_module *module);

/* The clip and cull distances that a vertex shader writes, which it exports with no gaps. Bit 0 is for the
 * first component at IR_CLIP_DISTANCES. */
uint32_t amd_written_distances(const ir_module *vertex);
