/* Lines and points are drawn as quadrilaterals. */
#pragma once

#include "raster/geometry/clip.h"

/* Makes a rectangle if the draw's line mode asks for one. Otherwise it makes a parallelogram, whose ends
 * lie along the line's minor axis. The ends may be vertices of `out`. */
void raster_widen_line(const raster_draw_state *draw, const raster_clipped_vertex *start,
                       const raster_clipped_vertex *end, raster_polygon *out);
/* Makes a square. The barycentrics of its vertices hold gl_PointCoord. */
void raster_widen_point(const raster_draw_state *draw, const raster_screen_vertex *centre, float size,
                        raster_polygon *out);
