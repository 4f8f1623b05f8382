/* The inside of the sanitizer's run-time part: its counts, which tally.c adds to and report.c writes, and its
 * state. */
#pragma once

#include <pthread.h>

#include "base/finding/finding.h"
#include "raster/check/attachments.h"
#include "raster/check/check.h"
#include "raster/check/hazards.h"
#include "raster/check/races.h"

/* One cause on one line, for all the pipelines that have it. */
typedef struct raster_tally {
    finding finding; /* its map is from malloc */
    uint64_t published_count;
    uint64_t example; /* the place of the invocation whose operands it has; the least wins, whatever the
                         threads do */
} raster_tally;

/* It lives in the arena of the shader's module. */
typedef struct raster_checked_shader {
    raster_check *check;
    const ir_module *module;
    const char *name; /* stands for the file where there is no debug information */
    const check_site *sites;
    const check_probe *probes;
    uint32_t probe_count;
    raster_tally *tallies[]; /* by site; NULL for a fact about a fragment */
} raster_checked_shader;

struct raster_check {
    const char *path; /* NULL for standard error */
    bool keeps_maps;  /* of the pixels that each finding fell on */
    bool is_paused;

    raster_hazards hazards;
    raster_races *races;      /* of the dispatch that is running, or NULL */
    raster_checked_pass pass; /* zeroed outside one */
    raster_shadow_block *pass_blocks[RASTER_CHECKED_SLOTS];
    uint32_t undefined_slots; /* those that began with some undefined pixels */
    bool is_depth_undefined;

    pthread_mutex_t lock; /* for the rest */
    arena arena;
    hash_map by_key;
    ARRAY(raster_tally *) tallies;
    bool has_new_findings;  /* since the report was last written */
    bool has_lost_findings; /* memory ran out while counting */
};

/* tally.c */

/* The tally of a cause in a shader, with the lock held. `other` is the other access of a race, or NULL.
 * Returns NULL if memory runs out. */
raster_tally *raster_tally_find(const raster_checked_shader *shader, check_cause cause,
                                ir_source_location location, const ir_source_location *other);
/* Counts an invocation, with the lock held. `pixel` is NULL but in a fragment shader. `tally` may be NULL. */
void raster_tally_count(raster_check *check, raster_tally *tally, const uint32_t *pixel, bool is_visible);
/* Counts a command that has no source line. CHECK_CAUSE_COUNT is no cause, and is not counted. */
void raster_tally_command(raster_check *check, const char *name, check_cause cause);
void raster_tally_note_loss(raster_check *check);
