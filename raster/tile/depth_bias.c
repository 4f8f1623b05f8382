/* Vulkan's formula: bias = constant * r + slope factor * the triangle's greatest depth slope, then
 * clamped. For a float depth buffer, r is a unit in the last place of the triangle's greatest depth. */
#include "raster/tile/depth_bias.h"

#include <math.h>

enum {
    EXPONENT_BITS = 0x7f800000 /* of an f32 */
};

/* The same as fmaxf, which would compile to a call. */
static inline float greater(float a, float b)
{
    return a > b || isnan(b) ? a : b;
}

void raster_bias_depth(const raster_draw_state *draw, const raster_screen_vertex *const vertices[3],
                       const raster_clipped_vertex *clipped, raster_triangle *triangle)
{
    float unit = 1;
    if (draw->bias_follows_exponent) {
        float deepest = greater(fabsf(vertices[0]->z), greater(fabsf(vertices[1]->z), fabsf(vertices[2]->z)));
        unit = float_from_bits(float_to_bits(deepest) & EXPONENT_BITS);
    }
    float slope = clipped && draw->polygon_mode != VK_POLYGON_MODE_FILL
                      ? clipped->depth_slope
                      : greater(fabsf(triangle->per_x[0]), fabsf(triangle->per_y[0]));
    float bias = draw->bias_constant * unit + draw->bias_slope * slope;
    if (draw->bias_clamp > 0)
        bias = fminf(bias, draw->bias_clamp);
    else if (draw->bias_clamp < 0)
        bias = fmaxf(bias, draw->bias_clamp);
    triangle->at_origin[0] += bias;
}
