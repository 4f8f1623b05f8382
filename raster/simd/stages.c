#include "raster/lanes/stages.h"

const raster_lanes LANES_NAME(stages) = {LANES_NAME(share_vertices), LANES_NAME(cull), LANES_NAME(scan)};
