/* The read set and write set of some dispatches: the memory that their descriptors reach. Work whose sets do
 * not conflict gives the same result in any order. */
#pragma once

#include "raster/kernel/shader.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/extent.h"

enum {
    RASTER_MAX_EXTENTS = 128
};

/* When it is full, its last extent grows to hold any more. */
typedef struct raster_extent_list {
    uint32_t count;
    raster_extent extents[RASTER_MAX_EXTENTS];
} raster_extent_list;

typedef struct raster_access_set {
    raster_extent_list reads, writes;
    /* A write may go anywhere, or through a view whose `written` flag someone waits for. */
    bool has_untracked_writes;
} raster_access_set;

static inline void raster_clear_access_set(raster_access_set *set)
{
    set->reads.count = set->writes.count = 0;
    set->has_untracked_writes = false;
}

/* Fills `set` for a shader. `descriptors` are those of raster_dispatch. */
void raster_find_access_set(raster_access_set *set, const raster_shader *shader,
                            const raster_resources *resources, const raster_descriptor_array *descriptors);
/* Whether one may write what the other reads or writes. */
bool raster_access_sets_conflict(const raster_access_set *a, const raster_access_set *b);
void raster_merge_access_set(raster_access_set *to, const raster_access_set *from);
