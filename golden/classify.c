/* Two correct devices round differently, snap vertices to different subpixel grids, and choose mip levels
 * a little differently. So a pixel may differ by a level or two, or by what an edge passing over it explains.
 *
 * That test alone would excuse a whole texture that moved by a pixel, or a tint on a busy surface, and would
 * condemn the lone pixels of triangles smaller than a pixel. So pixels are judged first on their own, then
 * in groups, then in windows.
 */
#include "golden/classify.h"

#include <math.h>
#include <stdlib.h>

#include "golden/measure.h"

enum {
    ROUNDING_LEVELS = 2,
    CONTRAST_DIVISOR = 3,     /* filtering may change a pixel by this part of the contrast around it */
    SPECK_PIXELS = 4,         /* the largest group of unexplained pixels that may be a sliver */
    RAGGED_SPECK_PIXELS = 10, /* the same, among many differences along edges */
    SPECK_GAP = 2,            /* pixels this close belong to one group, so that a dashed line is one */
    FREE_SPECKS = 4,          /* pixels in specks: this many, and one for each PIXELS_PER_SPECK explained */
    PIXELS_PER_SPECK = 4,
    SMALLEST_WINDOW = 16,
    LARGEST_WINDOW = 128
};

/* A window has shifted when moving it this far, in pixels, removes this share of its squared difference. */
#define SHIFT_DISTANCE 0.15
#define SHIFT_SHARE 0.6

/* Marks that exist only while pixels are being judged. */
enum {
    UNEXPLAINED = GOLDEN_KIND_COUNT,
    GROUPED,
    SPECK
};

static const uint8_t kind_colours[GOLDEN_KIND_COUNT][3] = {
    [GOLDEN_ROUNDING] = {40, 70, 150}, [GOLDEN_EDGE] = {235, 200, 60}, [GOLDEN_REAL] = {255, 40, 40}};

typedef struct comparison {
    const uint8_t *sides[2];
    int width, height;
    uint8_t *kinds;
} comparison;

/* Beyond the picture, the nearest pixel repeats. */
static const uint8_t *pixel_at(const comparison *c, int side, int x, int y)
{
    return c->sides[side] + ((size_t)CLAMP(y, 0, c->height - 1) * c->width + CLAMP(x, 0, c->width - 1)) * 4;
}

static uint8_t *kind_at(const comparison *c, int x, int y)
{
    return &c->kinds[(size_t)y * c->width + x];
}

static int distance(const uint8_t *a, const uint8_t *b)
{
    int largest = 0;
    for (int i = 0; i < 4; i++)
        largest = MAX(largest, abs(a[i] - b[i]));
    return largest;
}

/* How far a pixel is from the least similar of its eight neighbours. */
static int contrast(const comparison *c, int side, int x, int y)
{
    int largest = 0;
    for (int i = 0; i < 9; i++) {
        int step = distance(pixel_at(c, side, x, y), pixel_at(c, side, x + i % 3 - 1, y + i / 3 - 1));
        largest = MAX(largest, step);
    }
    return largest;
}

/* How far a colour is from the nearest mix of two others. */
static float distance_from_mix(const uint8_t *colour, const uint8_t *from, const uint8_t *to)
{
    int along = 0, length = 0;
    for (int i = 0; i < 4; i++) {
        along += (colour[i] - from[i]) * (to[i] - from[i]);
        length += (to[i] - from[i]) * (to[i] - from[i]);
    }
    float share = length ? (float)CLAMP(along, 0, length) / length : 0, largest = 0;
    for (int i = 0; i < 4; i++)
        largest = fmaxf(largest, fabsf(from[i] + share * (to[i] - from[i]) - colour[i]));
    return largest;
}

/* Whether each picture has the other's colour next door, on opposite sides. A line that one picture lacks
 * fails this: its colour is nowhere in that picture. */
static bool is_moved_edge(const comparison *c, int x, int y, float slack)
{
    const uint8_t *first = pixel_at(c, 0, x, y), *second = pixel_at(c, 1, x, y);
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dy = i / 3 - 1;
        if (distance_from_mix(first, second, pixel_at(c, 1, x + dx, y + dy)) <= slack &&
            distance_from_mix(second, first, pixel_at(c, 0, x - dx, y - dy)) <= slack)
            return true;
    }
    return false;
}

static uint8_t judge_pixel(const comparison *c, int x, int y)
{
    int error = distance(pixel_at(c, 0, x, y), pixel_at(c, 1, x, y));
    if (error <= ROUNDING_LEVELS)
        return error ? GOLDEN_ROUNDING : GOLDEN_SAME;
    int first = contrast(c, 0, x, y), second = contrast(c, 1, x, y);
    int slack = ROUNDING_LEVELS + MIN(first, second) / CONTRAST_DIVISOR;
    return error <= slack || is_moved_edge(c, x, y, slack) ? GOLDEN_EDGE : UNEXPLAINED;
}

/* Lists in `group` the unexplained pixels that are connected to `seed`. Returns their number. */
static size_t gather_group(const comparison *c, uint32_t seed, uint32_t *group)
{
    size_t count = 0;
    group[count++] = seed;
    c->kinds[seed] = GROUPED;
    for (size_t next = 0; next < count; next++) {
        int at_x = group[next] % c->width, at_y = group[next] / c->width;
        for (int y = MAX(at_y - SPECK_GAP, 0); y <= MIN(at_y + SPECK_GAP, c->height - 1); y++) {
            for (int x = MAX(at_x - SPECK_GAP, 0); x <= MIN(at_x + SPECK_GAP, c->width - 1); x++) {
                if (*kind_at(c, x, y) == UNEXPLAINED) {
                    *kind_at(c, x, y) = GROUPED;
                    group[count++] = (uint32_t)y * c->width + x;
                }
            }
        }
    }
    return count;
}

static size_t count_kind(const comparison *c, golden_region window, golden_kind kind)
{
    size_t count = 0;
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        for (uint32_t x = window.x; x < window.x + window.width; x++)
            count += *kind_at(c, x, y) == kind;
    }
    return count;
}

/* The part of a square that is inside the picture. */
static golden_region window_at(const comparison *c, int left, int top, int side)
{
    int x = MAX(left, 0), y = MAX(top, 0);
    return (golden_region){x, y, MIN(left + side, c->width) - x, MIN(top + side, c->height) - y};
}

static bool is_speck(const comparison *c, const uint32_t *group, size_t count)
{
    if (count <= SPECK_PIXELS || count > RAGGED_SPECK_PIXELS)
        return count <= SPECK_PIXELS;
    int x = group[count / 2] % c->width, y = group[count / 2] / c->width;
    golden_region around = window_at(c, x - SMALLEST_WINDOW, y - SMALLEST_WINDOW, 2 * SMALLEST_WINDOW);
    return count_kind(c, around, GOLDEN_EDGE) >= count * PIXELS_PER_SPECK;
}

/* A few unexplained pixels on their own are a sliver that one device's sample hit and the other's missed,
 * unless there are more of those than the differences along edges make likely. */
static void judge_groups(const comparison *c, uint32_t *group)
{
    size_t total = (size_t)c->width * c->height, specks = 0, edges = 0;
    for (size_t i = 0; i < total; i++) {
        edges += c->kinds[i] == GOLDEN_EDGE;
        size_t count = c->kinds[i] == UNEXPLAINED ? gather_group(c, i, group) : 0;
        uint8_t kind = is_speck(c, group, count) ? SPECK : GOLDEN_REAL;
        for (size_t k = 0; k < count; k++)
            c->kinds[group[k]] = kind;
        specks += kind == SPECK ? count : 0;
    }
    for (size_t i = 0; i < total; i++) {
        if (c->kinds[i] == SPECK)
            c->kinds[i] = specks > FREE_SPECKS + edges / PIXELS_PER_SPECK ? GOLDEN_REAL : GOLDEN_EDGE;
    }
}

/* Sampling errors go both ways. A tint moves most of a window's pixels the same way in some channel. */
static bool is_tinted(const comparison *c, golden_region window)
{
    int votes[4] = {0};
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        for (uint32_t x = window.x; x < window.x + window.width; x++) {
            for (int i = 0; i < 4; i++) {
                int error = pixel_at(c, 0, x, y)[i] - pixel_at(c, 1, x, y)[i];
                votes[i] += (error > ROUNDING_LEVELS) - (error < -ROUNDING_LEVELS);
            }
        }
    }
    int most = MAX(MAX(abs(votes[0]), abs(votes[1])), MAX(abs(votes[2]), abs(votes[3])));
    return most > SMALLEST_WINDOW * SMALLEST_WINDOW / 2;
}

/* Sums for fitting `difference = shift . gradient` by least squares. */
typedef struct shift_fit {
    double xx, xy, yy, xd, yd, dd;
} shift_fit;

/* Takes the difference and the gradient from the same four pixels, which makes the fit exact for a step that
 * moved by a whole pixel. */
static void add_to_fit(shift_fit *fit, const comparison *c, int x, int y)
{
    const uint8_t *pixels[8];
    for (int i = 0; i < 8; i++)
        pixels[i] = pixel_at(c, i >> 2, x + (i & 1), y + (i >> 1 & 1));
    for (int channel = 0; channel < 4; channel++) {
        double dx = 0, dy = 0, d = 0;
        for (int i = 0; i < 8; i++) {
            double value = pixels[i][channel];
            dx += i & 1 ? value : -value;
            dy += i & 2 ? value : -value;
            d += i & 4 ? value : -value;
        }
        fit->xx += dx * dx;
        fit->xy += dx * dy;
        fit->yy += dy * dy;
        fit->xd += dx * d;
        fit->yd += dy * d;
        fit->dd += d * d;
    }
}

/* Whether everything in the window has moved together. */
static bool is_shifted(const comparison *c, golden_region window)
{
    shift_fit fit = {0};
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        for (uint32_t x = window.x; x < window.x + window.width; x++)
            add_to_fit(&fit, c, x, y);
    }
    /* Damping settles the direction in which stripes could move unseen. */
    double damping = 1 + (fit.xx + fit.yy) / 100, xx = fit.xx + damping, yy = fit.yy + damping;
    double determinant = xx * yy - fit.xy * fit.xy;
    double x = (fit.xd * yy - fit.yd * fit.xy) / determinant,
           y = (fit.yd * xx - fit.xd * fit.xy) / determinant;
    return hypot(x, y) >= SHIFT_DISTANCE && x * fit.xd + y * fit.yd >= SHIFT_SHARE * fit.dd;
}

static void condemn_edges(const comparison *c, golden_region window)
{
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        for (uint32_t x = window.x; x < window.x + window.width; x++) {
            if (*kind_at(c, x, y) == GOLDEN_EDGE)
                *kind_at(c, x, y) = GOLDEN_REAL;
        }
    }
}

/* Tries a test on windows that overlap by half. Where it holds, edges no longer explain anything. A device
 * that breaks a tie the other way moves both sides of a straight line, so that many differences are let be.
 */
static void judge_windows(const comparison *c, int side, bool (*is_real)(const comparison *, golden_region))
{
    for (int y = 0; y < c->height; y += side / 2) {
        for (int x = 0; x < c->width; x += side / 2) {
            golden_region window = window_at(c, x, y, side);
            size_t differing = count_kind(c, window, GOLDEN_EDGE) + count_kind(c, window, GOLDEN_REAL);
            if (differing > 2 * (size_t)side && is_real(c, window))
                condemn_edges(c, window);
        }
    }
}

static void summarize(const comparison *c, golden_kinds *kinds, picture *map)
{
    *kinds = (golden_kinds){.of_pixel = c->kinds};
    int left = c->width, right = 0, top = c->height, bottom = 0;
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            golden_kind kind = *kind_at(c, x, y);
            kinds->pixels[kind]++;
            if (kind != GOLDEN_SAME)
                memcpy(map->pixels + ((size_t)y * c->width + x) * 4, kind_colours[kind], 3);
            if (kind == GOLDEN_REAL) {
                left = MIN(left, x);
                right = MAX(right, x + 1);
                top = MIN(top, y);
                bottom = y + 1;
            }
        }
    }
    if (kinds->pixels[GOLDEN_REAL])
        kinds->real = (golden_region){left, top, right - left, bottom - top};
}

bool golden_classify(arena *a, const picture *first, const picture *second, golden_kinds *kinds, picture *map)
{
    comparison c = {{first->pixels, second->pixels}, first->width, first->height, NULL};
    c.kinds = arena_alloc_raw(a, picture_pixel_count(first), 1);
    uint32_t *group = arena_alloc_raw(a, picture_pixel_count(first), sizeof *group);
    if (!c.kinds || !group || !golden_dim(a, first, map))
        return false;
    for (int y = 0; y < c.height; y++) {
        for (int x = 0; x < c.width; x++)
            *kind_at(&c, x, y) = judge_pixel(&c, x, y);
    }
    judge_groups(&c, group);
    judge_windows(&c, SMALLEST_WINDOW, is_tinted);
    for (int side = SMALLEST_WINDOW; side <= LARGEST_WINDOW; side *= 2)
        judge_windows(&c, side, is_shifted);
    summarize(&c, kinds, map);
    return true;
}

bool golden_is_beyond_rounding(const picture *first, const picture *second, size_t pixel)
{
    return distance(first->pixels + pixel * 4, second->pixels + pixel * 4) > ROUNDING_LEVELS;
}
