#include "raster/simd/lanes.h"

const raster_simd_stages LANES_NAME(stages) = {LANES_NAME(share_vertices), LANES_NAME(cull),
                                               LANES_NAME(scan)};
