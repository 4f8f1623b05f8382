/* FLIP blurs both pictures as the eye does and measures the distance between their colours, then raises that
 * error where edges or points differ.
 *
 * Every filter is separable and short, so the work goes tile by tile, and a tile with no differing pixel
 * within reach is skipped.
 */
#include "golden/flip.h"

#include <math.h>

enum {
    RADIUS = 10, /* three standard deviations of the widest blur */
    TAPS = 2 * RADIUS + 1,
    TILE = 64,
    PADDED = TILE + 2 * RADIUS
};

/* A screen 0.7 m wide with 3840 pixels, seen from 0.7 m. */
#define PIXELS_PER_DEGREE (3840 * M_PI / 180)
#define FEATURE_DEGREES 0.082
#define COLOUR_EXPONENT 0.7f
/* Colour distances up to this share of the largest take up KNEE_ERROR of the scale. */
#define KNEE_DISTANCE 0.4f
#define KNEE_ERROR 0.95f

/* Linear sRGB to CIE XYZ and back, with XYZ relative to the white point. */
static const float xyz_from_rgb[3][3] = {{0.43388735f, 0.37622401f, 0.18988865f},
                                         {0.21263901f, 0.71516868f, 0.07219232f},
                                         {0.01775004f, 0.10944762f, 0.87280234f}};
static const float rgb_from_xyz[3][3] = {{3.08039909f, -1.53738318f, -0.54301591f},
                                         {-0.92122336f, 1.87596750f, 0.04525586f},
                                         {0.05287394f, -0.20397696f, 1.15110302f}};

typedef struct triple {
    float v[3];
} triple;

typedef float kernel[TAPS];
typedef float padded_plane[PADDED][PADDED];
typedef float plane[TILE][TILE];

typedef struct filters {
    kernel grey, red_green, blue_yellow[2];
    float blue_yellow_share[2];
    kernel smooth, edge, point;
    float largest_distance;
    float linear[UINT16_MAX + 1]; /* by 16-bit sRGB value; filled as needed */
} filters;

/* One tile of one picture. The opponent channels are those of YCxCz without its scales and offset, which
 * pass through a blur unchanged. */
typedef struct tile {
    padded_plane opponent[3];
    plane blurred[4], edge[2], point[2];
} tile;

static triple transform(const float matrix[3][3], triple in)
{
    triple out;
    for (int i = 0; i < 3; i++)
        out.v[i] = matrix[i][0] * in.v[0] + matrix[i][1] * in.v[1] + matrix[i][2] * in.v[2];
    return out;
}

/* CIELAB, with chroma fading in the dark (the Hunt effect). */
static triple hunt_lab(triple rgb)
{
    const float delta = 6.0f / 29;
    triple f = transform(xyz_from_rgb, rgb);
    for (int i = 0; i < 3; i++)
        f.v[i] = f.v[i] > delta * delta * delta ? cbrtf(f.v[i]) : f.v[i] / (3 * delta * delta) + 4.0f / 29;
    float lightness = 116 * f.v[1] - 16;
    return (triple){{lightness, 5 * lightness * (f.v[0] - f.v[1]), 2 * lightness * (f.v[1] - f.v[2])}};
}

/* The HyAB distance between two linear colours, compressed. */
static float colour_distance(triple first, triple second)
{
    triple a = hunt_lab(first), b = hunt_lab(second);
    return powf(fabsf(a.v[0] - b.v[0]) + hypotf(a.v[1] - b.v[1], a.v[2] - b.v[2]), COLOUR_EXPONENT);
}

/* Scales the positive weights to a sum of 1 and the negative ones to -1. Returns the first sum as it was. */
static float normalize(kernel weights)
{
    float sums[2] = {0, 0};
    for (int i = 0; i < TAPS; i++)
        sums[weights[i] < 0] += fabsf(weights[i]);
    for (int i = 0; i < TAPS; i++)
        weights[i] /= sums[weights[i] < 0];
    return sums[0];
}

/* One Gaussian of a contrast sensitivity function, with the paper's a and b. Returns its weight in 2D. */
static float make_sensitivity(kernel weights, double a, double b)
{
    for (int i = 0; i < TAPS; i++) {
        double degrees = (i - RADIUS) / PIXELS_PER_DEGREE;
        weights[i] = exp(-M_PI * M_PI * degrees * degrees / b);
    }
    float sum = normalize(weights);
    return a * sqrt(M_PI / b) * sum * sum;
}

/* A Gaussian, and its first and second derivatives. */
static void make_detectors(filters *f)
{
    const double deviation = FEATURE_DEGREES * PIXELS_PER_DEGREE / 2;
    for (int i = 0; i < TAPS; i++) {
        int offset = i - RADIUS;
        double x = offset / deviation;
        f->smooth[i] = fabs((double)offset) <= ceil(3 * deviation) ? exp(-x * x / 2) : 0;
        f->edge[i] = -x * f->smooth[i];
        f->point[i] = (x * x - 1) * f->smooth[i];
    }
    normalize(f->smooth);
    normalize(f->edge);
    normalize(f->point);
}

static void make_filters(filters *f, bool wide)
{
    make_sensitivity(f->grey, 1, 0.0047);
    make_sensitivity(f->red_green, 1, 0.0053);
    float broad = make_sensitivity(f->blue_yellow[0], 34.1, 0.04);
    float narrow = make_sensitivity(f->blue_yellow[1], 13.5, 0.025);
    f->blue_yellow_share[0] = broad / (broad + narrow);
    f->blue_yellow_share[1] = narrow / (broad + narrow);
    make_detectors(f);
    f->largest_distance = colour_distance((triple){{0, 1, 0}}, (triple){{0, 0, 1}});
    for (int i = 0; i <= UINT16_MAX; i += wide ? 1 : PICTURE_WIDE_LEVEL) {
        double value = i / (double)UINT16_MAX;
        f->linear[i] = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
}

/* Reads a tile with its border. Beyond the picture, the nearest pixel repeats. */
static void load_tile(tile *t, const filters *f, const picture *p, int left, int top)
{
    for (int y = 0; y < PADDED; y++) {
        size_t row = (size_t)CLAMP(top + y - RADIUS, 0, (int)p->height - 1) * p->width;
        for (int x = 0; x < PADDED; x++) {
            size_t at = row + CLAMP(left + x - RADIUS, 0, (int)p->width - 1);
            triple rgb;
            for (int c = 0; c < 3; c++)
                rgb.v[c] = f->linear[picture_wide_value(p, at, c)];
            triple xyz = transform(xyz_from_rgb, rgb);
            t->opponent[0][y][x] = xyz.v[1];
            t->opponent[1][y][x] = xyz.v[0] - xyz.v[1];
            t->opponent[2][y][x] = xyz.v[1] - xyz.v[2];
        }
    }
}

static void add_scaled_row(float *restrict sum, const float *restrict row, float weight)
{
    for (int x = 0; x < TILE; x++)
        sum[x] += row[x] * weight;
}

static void convolve(plane out, padded_plane in, const kernel across, const kernel down)
{
    float rows[PADDED][TILE] = {0};
    for (int y = 0; y < PADDED; y++) {
        for (int i = 0; i < TAPS; i++)
            add_scaled_row(rows[y], &in[y][i], across[i]);
    }
    memset(out, 0, sizeof(plane));
    for (int y = 0; y < TILE; y++) {
        for (int i = 0; i < TAPS; i++)
            add_scaled_row(out[y], rows[y + i], down[i]);
    }
}

static void filter_tile(tile *t, const filters *f)
{
    convolve(t->blurred[0], t->opponent[0], f->grey, f->grey);
    convolve(t->blurred[1], t->opponent[1], f->red_green, f->red_green);
    convolve(t->blurred[2], t->opponent[2], f->blue_yellow[0], f->blue_yellow[0]);
    convolve(t->blurred[3], t->opponent[2], f->blue_yellow[1], f->blue_yellow[1]);
    convolve(t->edge[0], t->opponent[0], f->edge, f->smooth);
    convolve(t->edge[1], t->opponent[0], f->smooth, f->edge);
    convolve(t->point[0], t->opponent[0], f->point, f->smooth);
    convolve(t->point[1], t->opponent[0], f->smooth, f->point);
}

static triple perceived_colour(const tile *t, const filters *f, int x, int y)
{
    float grey = t->blurred[0][y][x];
    float blue_yellow =
        t->blurred[2][y][x] * f->blue_yellow_share[0] + t->blurred[3][y][x] * f->blue_yellow_share[1];
    triple rgb = transform(rgb_from_xyz, (triple){{grey + t->blurred[1][y][x], grey, grey - blue_yellow}});
    for (int c = 0; c < 3; c++)
        rgb.v[c] = CLAMP(rgb.v[c], 0.0f, 1.0f);
    return rgb;
}

static float strength(const plane feature[2], int x, int y)
{
    return hypotf(feature[0][y][x], feature[1][y][x]);
}

static float pixel_error(const tile pair[2], const filters *f, int x, int y)
{
    float distance =
        colour_distance(perceived_colour(&pair[0], f, x, y), perceived_colour(&pair[1], f, x, y)) /
        f->largest_distance;
    float colour = distance < KNEE_DISTANCE
                       ? distance * KNEE_ERROR / KNEE_DISTANCE
                       : KNEE_ERROR + (distance - KNEE_DISTANCE) * (1 - KNEE_ERROR) / (1 - KNEE_DISTANCE);
    float edge = fabsf(strength(pair[0].edge, x, y) - strength(pair[1].edge, x, y));
    float point = fabsf(strength(pair[0].point, x, y) - strength(pair[1].point, x, y));
    return powf(colour, 1 - sqrtf(MAX(edge, point) * (float)M_SQRT1_2));
}

float *golden_flip(arena *a, const picture *expected, const picture *actual)
{
    float *errors = arena_array(a, float, picture_pixel_count(expected));
    filters *f = arena_new(a, filters);
    tile *pair = arena_array(a, tile, 2);
    if (!errors || !f || !pair)
        return NULL;
    make_filters(f, expected->depth || actual->depth);

    int width = expected->width, height = expected->height;
    for (int top = 0; top < height; top += TILE) {
        for (int left = 0; left < width; left += TILE) {
            load_tile(&pair[0], f, expected, left, top);
            load_tile(&pair[1], f, actual, left, top);
            if (memcmp((void *)pair[0].opponent, (void *)pair[1].opponent, sizeof pair->opponent) == 0)
                continue;
            filter_tile(&pair[0], f);
            filter_tile(&pair[1], f);
            for (int y = 0; y < MIN(TILE, height - top); y++) {
                for (int x = 0; x < MIN(TILE, width - left); x++)
                    errors[(size_t)(top + y) * width + left + x] = pixel_error(pair, f, x, y);
            }
        }
    }
    return errors;
}
