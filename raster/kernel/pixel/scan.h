/* The body of the scan kernel, which abi.h describes. */
#pragma once

#include "raster/kernel/pixel/pixel.h"

/* Each sample that passes adds 1 to the variable `passed`. The wave must be one strip. */
void raster_scan_boxes(ir_builder *b, const raster_depth_key *key, ir_instr *passed);
