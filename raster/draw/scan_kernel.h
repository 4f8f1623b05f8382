/* When a draw uses the scan kernel (raster/kernel/pixel/scan.c) in place of the C scanners and the early-Z
 * kernel. It gives the same quads faster, but only as machine code. So it is compiled once the draw has made
 * another kernel hot. It belongs to the early-Z kernel, or for a draw with none, to the fragment kernel.
 */
#pragma once

#include "raster/draw/draw_state.h"

/* Gives the draw's kernel a scan kernel, not yet prepared, if that is now worthwhile. It is no error to go
 * without. */
void raster_plan_scan_kernel(raster_variants *early_z_kernels, const raster_draw_state *draw);

/* The draw's scan kernel if it is ready to run, and otherwise NULL. Any thread may call it. */
const raster_kernel *raster_use_scan_kernel(const raster_draw_state *draw);
