/* Tells the differences that Vulkan allows between two correct devices from those that it does not. */
#pragma once

#include "base/picture/picture.h"

typedef enum golden_kind {
    GOLDEN_SAME,
    GOLDEN_ROUNDING, /* a level or two */
    GOLDEN_EDGE,     /* what sampling a fraction of a pixel away would give */
    GOLDEN_REAL,
    GOLDEN_KIND_COUNT
} golden_kind;

typedef struct golden_region {
    uint32_t x, y, width, height; /* from the top left */
} golden_region;

typedef struct golden_kinds {
    size_t pixels[GOLDEN_KIND_COUNT];
    golden_region real;      /* the box around the real differences */
    const uint8_t *of_pixel; /* in the arena */
} golden_kinds;

/* Sorts the pixels of two 8-bit pictures of one size into kinds; their order does not matter. The map, in the
 * arena, shows rounding in blue, edges in yellow and real differences in red. False if the arena fails. */
bool golden_classify(arena *a, const picture *first, const picture *second, golden_kinds *kinds,
                     picture *map);

/* For two 8-bit pictures of one size. */
bool golden_is_beyond_rounding(const picture *first, const picture *second, size_t pixel);
