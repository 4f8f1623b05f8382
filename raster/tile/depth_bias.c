#include "raster/tile/depth_bias.h"

#include <math.h>

/* fmaxf, which would be a call. */
static inline float greater(float a, float b)
{
    return a > b || isnan(b) ? a : b;
}

void raster_bias_depth(const raster_draw_state *job, const raster_screen_vertex *const corners[3],
                       const raster_clipped_triangle *piece, raster_triangle *triangle)
{
    float unit = 1;
    if (job->bias_follows_exponent) {
        float deepest = greater(fabsf(corners[0]->z), greater(fabsf(corners[1]->z), fabsf(corners[2]->z)));
        unit = float_from_bits(float_to_bits(deepest) & 0x7f800000);
    }
    float slope = piece && job->polygon_mode != VK_POLYGON_MODE_FILL
                      ? piece->depth_slope
                      : greater(fabsf(triangle->per_x[0]), fabsf(triangle->per_y[0]));
    float bias = job->bias_constant * unit + job->bias_slope * slope;
    if (job->bias_clamp > 0)
        bias = fminf(bias, job->bias_clamp);
    else if (job->bias_clamp < 0)
        bias = fmaxf(bias, job->bias_clamp);
    triangle->at_origin[0] += bias;
}
