/* What counting and reporting share. */
#pragma once

#include <pthread.h>

#include "base/finding/finding.h"
#include "raster/check/check.h"

/* One cause on one line, for all the pipelines that have it. */
typedef struct raster_tally {
    finding finding; /* its map is from malloc */
    uint64_t published_count;
} raster_tally;

typedef struct raster_site_tallies {
    raster_check *check;
    raster_tally *tallies[]; /* by site */
} raster_site_tallies;

struct raster_check {
    const raster_device *device;
    const char *path; /* NULL for standard error */
    bool keeps_maps;

    pthread_mutex_t lock; /* for the rest */
    arena arena;
    hash_map by_key;
    ARRAY(raster_tally *) tallies;
    bool has_news; /* a count has left zero */
    bool has_gaps; /* memory ran out while counting */
};
