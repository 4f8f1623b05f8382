/* Noise that tiles, with the same bits on every machine. */
#pragma once

#include "base/util.h"

/* A number in [0, 1) for each point of a lattice. */
double noise_white(uint32_t x, uint32_t y, uint32_t seed);

/* Smooth noise in about [-1, 1] with `cells_u` by `cells_v` bumps, repeating when u or v gains 1. Each
 * further octave adds bumps of half the size and half the height. */
double noise_fractal(double u, double v, int cells_u, int cells_v, int octaves, uint32_t seed);

/* GLSL's smoothstep. `from` may be above `to`. */
double noise_smoothstep(double from, double to, double x);
