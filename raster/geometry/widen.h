/* Lines and points are drawn as polygons of four corners. */
#pragma once

#include "raster/geometry/clip.h"

/* A rectangle if the job asks for one, and otherwise a parallelogram whose ends lie along the minor axis. */
void raster_widen_line(const raster_draw_state *job, raster_clipped_vertex from, raster_clipped_vertex to,
                       raster_polygon *out);
/* The corners' weights are their coordinates in the point. */
void raster_widen_point(const raster_draw_state *job, raster_screen_vertex centre, float size,
                        raster_polygon *out);
