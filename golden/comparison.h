/* What the steps of golden_classify share: two pictures, and a mark for each pixel. */
#pragma once

#include <math.h>
#include <stdlib.h>

#include "golden/classify.h"

enum {
    ROUNDING_LEVELS = 2,
    SMALLEST_WINDOW = 16
};

/* The marks beyond golden_kind. Those that are left at the end count as GOLDEN_EDGE. */
enum {
    MARK_FILTERED = GOLDEN_KIND_COUNT, /* a small part of the contrast around it */
    MARK_MOVED,                        /* a larger error, which an edge passing over the pixel explains */
    MARK_TIE,                          /* moved, along with a whole straight edge */
    MARK_UNEXPLAINED,
    MARK_OUTLIER
};

typedef struct comparison {
    const uint8_t *sides[2];
    int width, height;
    uint8_t *kinds;
    /* Scratch, with room for every pixel. */
    uint32_t *group;
    bool *is_taken; /* into a group, or into a rejected window */
} comparison;

/* Beyond the picture, the nearest pixel repeats. */
static inline const uint8_t *pixel_at(const comparison *c, int side, int x, int y)
{
    return c->sides[side] + ((size_t)CLAMP(y, 0, c->height - 1) * c->width + CLAMP(x, 0, c->width - 1)) * 4;
}

static inline uint8_t *kind_at(const comparison *c, int x, int y)
{
    return &c->kinds[(size_t)y * c->width + x];
}

static inline int distance(const uint8_t *a, const uint8_t *b)
{
    int largest = 0;
    for (int i = 0; i < 4; i++)
        largest = MAX(largest, abs(a[i] - b[i]));
    return largest;
}

static inline int error_at(const comparison *c, int x, int y)
{
    return distance(pixel_at(c, 0, x, y), pixel_at(c, 1, x, y));
}

static inline bool is_inside(const comparison *c, int x, int y)
{
    return x >= 0 && y >= 0 && x < c->width && y < c->height;
}

static inline bool is_tolerated(uint8_t kind)
{
    return kind >= MARK_FILTERED && kind != MARK_UNEXPLAINED;
}

/* How far a colour is from the nearest mix of two others. */
static inline float distance_from_mix(const uint8_t *colour, const uint8_t *from, const uint8_t *to)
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

/* Whether the pixel at (x, y) belongs in a group with the one at index `seed`. */
typedef bool group_member(const comparison *c, uint32_t seed, int x, int y);
/* Judges the first `count` pixels of the comparison's `group`. */
typedef void group_judge(const comparison *c, size_t count);

/* classify.c: calls `judge` on each connected component. Pixels up to `gap` apart are connected. */
void comparison_judge_groups(const comparison *c, int gap, group_member *is_member, group_judge *judge);
/* The longer side of the box around them. */
int comparison_group_extent(const comparison *c, size_t count);
/* Gives those pixels a kind or a mark. */
void comparison_mark_group(const comparison *c, size_t count, uint8_t kind);

/* classify_lines.c: finds the ties, and rejects edges and lines that differ along their length. */
void comparison_judge_lines(const comparison *c);

/* classify_windows.c: rejects areas whose differences have a pattern that chance would not give. */
void comparison_judge_windows(const comparison *c);
/* The pixels that are tolerated so far, within `radius` of (x, y). */
size_t comparison_count_tolerated(const comparison *c, int x, int y, int radius);
