/* Perlin's gradient noise over an integer hash, summed in octaves (fractional Brownian motion). */
#include "client/scene/noise.h"

#include <math.h>

static uint32_t hash(uint32_t x, uint32_t y, uint32_t seed)
{
    uint64_t bits = (((uint64_t)y << 32 | x) + (seed + 1ull) * 0x9e3779b97f4a7c15u) * 0xd1342543de82ef95u;
    bits = (bits ^ bits >> 32) * 0xd1342543de82ef95u;
    return (uint32_t)((bits ^ bits >> 29) >> 16);
}

double noise_white(uint32_t x, uint32_t y, uint32_t seed)
{
    return hash(x, y, seed) * 0x1p-32;
}

double noise_smoothstep(double from, double to, double x)
{
    double t = CLAMP((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static double octave(double u, double v, int cells_u, int cells_v, uint32_t seed)
{
    double x = (u - floor(u)) * cells_u, y = (v - floor(v)) * cells_v, sum = 0;
    for (int row = (int)y; row <= (int)y + 1; row++) {
        for (int column = (int)x; column <= (int)x + 1; column++) {
            uint32_t bits = hash(column % cells_u, row % cells_v, seed);
            double dx = x - column, dy = y - row;
            double slope = dx * ((bits & 0xffff) * 0x1p-15 - 1) + dy * ((bits >> 16) * 0x1p-15 - 1);
            sum += slope * noise_smoothstep(1, 0, fabs(dx)) * noise_smoothstep(1, 0, fabs(dy));
        }
    }
    return 1.8 * sum;
}

double noise_fractal(double u, double v, int cells_u, int cells_v, int octaves, uint32_t seed)
{
    double sum = 0;
    for (int i = 0; i < octaves; i++) {
        /* Gradient noise is zero at its lattice points, so the octaves' lattices must not line up. */
        double shift = 0.317 * (i + 1);
        sum += octave(u + shift, v + shift, cells_u << i, cells_v << i, seed * 16 + i) / (1 << i);
    }
    return sum;
}
