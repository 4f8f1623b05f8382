/* The sanitizer's counts, which tally.c adds to and report.c writes. */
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
    const char *path; /* NULL for standard error */
    bool keeps_maps;  /* of the pixels that each finding fell on */
    bool is_paused;
    uint32_t pass_width, pass_height;

    pthread_mutex_t lock; /* for the rest */
    arena arena;
    hash_map by_key;
    ARRAY(raster_tally *) tallies;
    bool has_new_findings;  /* since the report was last written */
    bool has_lost_findings; /* memory ran out while counting */
};
