/* Sorts the differing pixels of two devices' pictures into rounding, edge coverage and real differences.
 *
 * Two correct devices round differently, snap vertices to different subpixel grids, and choose mip levels
 * a little differently. So the first step looks at each pixel alone. It tolerates an error of a level or
 * two, and a larger error that an edge passing over the pixel would explain.
 *
 * That step is too lenient for some faults: it would accept any two patterns of fine stripes, a line twice
 * as wide, a texture that moved by a pixel, or a tint on a busy surface. It is also too strict for
 * triangles smaller than a pixel, which one device hits and the other misses. Three more steps correct it:
 *
 *   outliers   small connected components of unexplained pixels are tolerated (this file)
 *   lines      long chains of moved pixels are real (classify_lines.c)
 *   windows    areas whose errors have a common direction are real (classify_windows.c) */
#include "golden/classify.h"

#include "golden/comparison.h"
#include "golden/measure.h"

enum {
    CONTRAST_DIVISOR = 3,       /* filtering may change a pixel by this part of the contrast around it */
    OUTLIER_PIXELS = 4,         /* the largest group of unexplained pixels that may be a sliver */
    RAGGED_OUTLIER_PIXELS = 10, /* the same, among many differences along edges */
    OUTLIER_GAP = 2,            /* pixels this close belong to one group, so that a dashed line is one */
    FREE_OUTLIERS = 4, /* pixels in outliers: this many, and one for each PIXELS_PER_OUTLIER explained */
    PIXELS_PER_OUTLIER = 4
};

static const uint8_t kind_colours[GOLDEN_KIND_COUNT][3] = {
    [GOLDEN_ROUNDING] = {40, 70, 150}, [GOLDEN_EDGE] = {235, 200, 60}, [GOLDEN_REAL] = {255, 40, 40}};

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
    int error = error_at(c, x, y);
    if (error <= ROUNDING_LEVELS)
        return error ? GOLDEN_ROUNDING : GOLDEN_SAME;
    int first = contrast(c, 0, x, y), second = contrast(c, 1, x, y);
    int slack = ROUNDING_LEVELS + MIN(first, second) / CONTRAST_DIVISOR;
    return error <= slack ? MARK_FILTERED : is_moved_edge(c, x, y, slack) ? MARK_MOVED : MARK_UNEXPLAINED;
}

/* Lists the component of `seed`, breadth first. Returns its size. */
static size_t gather_group(const comparison *c, uint32_t seed, int gap, group_member *is_member)
{
    size_t count = 0;
    c->group[count++] = seed;
    c->is_taken[seed] = true;
    for (size_t next = 0; next < count; next++) {
        int at_x = c->group[next] % c->width, at_y = c->group[next] / c->width;
        for (int y = MAX(at_y - gap, 0); y <= MIN(at_y + gap, c->height - 1); y++) {
            for (int x = MAX(at_x - gap, 0); x <= MIN(at_x + gap, c->width - 1); x++) {
                uint32_t pixel = (uint32_t)y * c->width + x;
                if (!c->is_taken[pixel] && is_member(c, seed, x, y)) {
                    c->is_taken[pixel] = true;
                    c->group[count++] = pixel;
                }
            }
        }
    }
    return count;
}

void comparison_judge_groups(const comparison *c, int gap, group_member *is_member, group_judge *judge)
{
    uint32_t total = (uint32_t)c->width * c->height;
    memset(c->is_taken, 0, total);
    for (uint32_t i = 0; i < total; i++) {
        if (c->kinds[i] >= MARK_FILTERED && !c->is_taken[i] && is_member(c, i, i % c->width, i / c->width))
            judge(c, gather_group(c, i, gap, is_member));
    }
}

void comparison_mark_group(const comparison *c, size_t count, uint8_t kind)
{
    for (size_t i = 0; i < count; i++)
        c->kinds[c->group[i]] = kind;
}

int comparison_group_extent(const comparison *c, size_t count)
{
    int left = c->width, right = 0, top = c->height, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        int x = c->group[i] % c->width, y = c->group[i] / c->width;
        left = MIN(left, x);
        right = MAX(right, x + 1);
        top = MIN(top, y);
        bottom = MAX(bottom, y + 1);
    }
    return MAX(right - left, bottom - top);
}

static bool is_unexplained(const comparison *c, uint32_t seed, int x, int y)
{
    (void)seed;
    return *kind_at(c, x, y) == MARK_UNEXPLAINED;
}

static void judge_outlier(const comparison *c, size_t count)
{
    int x = c->group[count / 2] % c->width, y = c->group[count / 2] / c->width;
    bool is_solid = count == 4 && comparison_group_extent(c, count) == 2; /* no sliver covers 2x2 pixels */
    bool is_outlier = (count <= OUTLIER_PIXELS && !is_solid) ||
                      (count <= RAGGED_OUTLIER_PIXELS &&
                       comparison_count_tolerated(c, x, y, SMALLEST_WINDOW) >= count * PIXELS_PER_OUTLIER);
    comparison_mark_group(c, count, is_outlier ? MARK_OUTLIER : GOLDEN_REAL);
}

/* A few unexplained pixels on their own are a sliver that one device's sample hit and the other's missed,
 * unless there are more of those than the differences along edges make likely. Devices that agree on every
 * other bit do not sample differently. */
static void judge_outliers(const comparison *c)
{
    comparison_judge_groups(c, OUTLIER_GAP, is_unexplained, judge_outlier);
    size_t total = (size_t)c->width * c->height, outliers = 0, edges = 0, rounded = 0;
    for (size_t i = 0; i < total; i++) {
        outliers += c->kinds[i] == MARK_OUTLIER;
        rounded += c->kinds[i] == GOLDEN_ROUNDING;
        edges += c->kinds[i] == MARK_FILTERED || c->kinds[i] == MARK_MOVED;
    }
    size_t likely = edges ? FREE_OUTLIERS + edges / PIXELS_PER_OUTLIER : rounded > 0;
    for (size_t i = 0; outliers > likely && i < total; i++) {
        if (c->kinds[i] == MARK_OUTLIER)
            c->kinds[i] = GOLDEN_REAL;
    }
}

static void summarize(const comparison *c, golden_kinds *kinds, picture *map)
{
    *kinds = (golden_kinds){.of_pixel = c->kinds};
    int left = c->width, right = 0, top = c->height, bottom = 0;
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            uint8_t kind = *kind_at(c, x, y) < GOLDEN_KIND_COUNT ? *kind_at(c, x, y) : GOLDEN_EDGE;
            *kind_at(c, x, y) = kind;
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
    size_t count = picture_pixel_count(first);
    comparison c = {.sides = {first->pixels, second->pixels},
                    .width = first->width,
                    .height = first->height,
                    .kinds = arena_alloc_raw(a, count, 1),
                    .group = arena_alloc_raw(a, count, sizeof *c.group),
                    .is_taken = arena_alloc_raw(a, count, sizeof *c.is_taken)};
    if (!c.kinds || !c.group || !c.is_taken || !golden_dim(a, first, map))
        return false;
    for (int y = 0; y < c.height; y++) {
        for (int x = 0; x < c.width; x++)
            *kind_at(&c, x, y) = judge_pixel(&c, x, y);
    }
    judge_outliers(&c);
    comparison_judge_lines(&c);
    comparison_judge_windows(&c);
    summarize(&c, kinds, map);
    return true;
}

bool golden_is_beyond_rounding(const picture *first, const picture *second, size_t pixel)
{
    return distance(first->pixels + pixel * 4, second->pixels + pixel * 4) > ROUNDING_LEVELS;
}
