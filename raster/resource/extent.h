/* Ranges of addresses, for deciding whether two pieces of work may touch the same memory. */
#pragma once

#include "base/util.h"

enum {
    RASTER_MOST_SCANNED = 64 /* descriptors of an array; a longer one is taken to reach everywhere */
};

/* A zeroed one is empty. */
typedef struct raster_extent {
    uintptr_t start, end;
} raster_extent;

#define RASTER_EVERYWHERE ((raster_extent){0, UINTPTR_MAX})

static inline raster_extent raster_extent_of(const void *address, size_t size)
{
    return size ? (raster_extent){(uintptr_t)address, (uintptr_t)address + size} : (raster_extent){0};
}

static inline bool raster_extents_overlap(raster_extent a, raster_extent b)
{
    return a.start < b.end && b.start < a.end;
}

/* From the lowest byte of the two to the highest. */
static inline raster_extent raster_join_extents(raster_extent a, raster_extent b)
{
    return a.end && b.end ? (raster_extent){MIN(a.start, b.start), MAX(a.end, b.end)} : a.end ? a : b;
}
