/* Computes the largest error, the peak signal-to-noise ratio (PSNR) and the mean FLIP error of two
 * pictures, and colours a heat map by each pixel's FLIP error. */
#include "golden/measure.h"

#include <math.h>
#include <stdlib.h>

#include "golden/flip.h"

/* The ramp starts with a bright colour, so that an error too small to see in the pictures still shows in
 * the map. */
static const uint8_t heat_ramp[][3] = {
    {50, 90, 255}, {190, 50, 220}, {255, 50, 50}, {255, 170, 0}, {255, 255, 170}};

bool golden_dim(arena *a, const picture *p, picture *dimmed)
{
    *dimmed = (picture){.width = p->width, .height = p->height};
    dimmed->pixels = arena_alloc_raw(a, picture_pixel_count(p), 4);
    if (!dimmed->pixels)
        return false;
    for (size_t i = 0; i < picture_pixel_count(p); i++) {
        int sum = picture_wide_value(p, i, 0) + 2 * picture_wide_value(p, i, 1) + picture_wide_value(p, i, 2);
        memset(dimmed->pixels + i * 4, sum / (16 * PICTURE_WIDE_LEVEL), 3);
        dimmed->pixels[i * 4 + 3] = 0xff;
    }
    return true;
}

void golden_write_heat_colour(uint8_t *pixel, float error)
{
    const int steps = COUNT_OF(heat_ramp) - 1;
    float position = CLAMP(error, 0.0f, 1.0f) * steps;
    int below = MIN((int)position, steps - 1);
    for (int c = 0; c < 3; c++)
        pixel[c] = heat_ramp[below][c] + (position - below) * (heat_ramp[below + 1][c] - heat_ramp[below][c]);
}

static double peak_signal_to_noise(const picture *expected, const picture *actual)
{
    uint64_t squares[4] = {0};
    for (size_t i = 0; i < picture_pixel_count(expected); i++) {
        for (int c = 0; c < 4; c++) {
            int64_t error = picture_wide_value(expected, i, c) - picture_wide_value(actual, i, c);
            squares[c] += error * error;
        }
    }
    double values = (double)picture_pixel_count(expected) * (squares[3] ? 4 : 3);
    double mean_square = (double)(squares[0] + squares[1] + squares[2] + squares[3]) / values;
    return 10 * log10((double)UINT16_MAX * UINT16_MAX / mean_square);
}

bool golden_measure(arena *a, const picture *expected, const picture *actual, golden_metrics *metrics,
                    picture *heat_map)
{
    *metrics = (golden_metrics){.pixels = picture_pixel_count(expected), .psnr = INFINITY};
    if (!golden_dim(a, expected, heat_map))
        return false;
    metrics->differing_pixels = picture_count_beyond(expected, actual, 0);
    if (!metrics->differing_pixels)
        return true;
    const float *flip = golden_flip(a, expected, actual);
    if (!flip)
        return false;

    int largest = 0;
    double flip_sum = 0;
    for (size_t i = 0; i < metrics->pixels; i++) {
        flip_sum += flip[i];
        int error = picture_pixel_error(expected, actual, i);
        if (error)
            golden_write_heat_colour(heat_map->pixels + i * 4, flip[i]);
        if (error > largest) {
            largest = error;
            metrics->worst_x = i % expected->width;
            metrics->worst_y = i / expected->width;
        }
    }
    metrics->max_error = (double)largest / PICTURE_WIDE_LEVEL;
    metrics->flip_mean = flip_sum / (double)metrics->pixels;
    metrics->psnr = peak_signal_to_noise(expected, actual);
    return true;
}
