/* How far apart two pictures are, in figures and as a heat map. */
#pragma once

#include "base/picture/picture.h"

/* Errors are in 8-bit levels, which have fractions for 16-bit pictures. */
typedef struct golden_metrics {
    size_t pixels, differing_pixels;
    double max_error;          /* of any channel, alpha too */
    uint32_t worst_x, worst_y; /* the first pixel with that error */
    double psnr;               /* in decibels, over RGB, and alpha if that differs; infinite for no error */
    double flip_mean;
} golden_metrics;

/* Measures two pictures of one size. The heat map, in the arena, is `expected` in dim grey with each
 * differing pixel coloured by its FLIP error, from blue through red to yellow. False if the arena fails. */
bool golden_measure(arena *a, const picture *expected, const picture *actual, golden_metrics *metrics,
                    picture *heat_map);

/* The background of a map: an opaque 8-bit copy in dim grey, in the arena. False if that fails. */
bool golden_dim(arena *a, const picture *p, picture *dimmed);

/* Writes the RGB that stands for a value from 0 to 1 in a heat map. */
void golden_write_heat_colour(uint8_t *pixel, float error);
