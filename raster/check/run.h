/* One run of a kernel under the sanitizer. It gathers what its invocations find, and takes the device's lock
 * only at its end. */
#pragma once

#include "raster/check/tally.h"

enum {
    /* The values of raster_checking.watches. */
    RASTER_WATCH_CONTENTS = 1 << 0, /* for hazards, undefined contents and feedback loops */
    RASTER_WATCH_RACES = 1 << 1
};

/* A finding that a probe has made, which has no site. */
typedef struct raster_note {
    check_cause cause;
    const check_probe *probe, *other; /* the other may be NULL */
    uint8_t *invocations;             /* a bit for each */
} raster_note;

typedef struct raster_example {
    const check_probe *probe;
    uint64_t place;
    double operands[FINDING_MAX_OPERANDS];
} raster_example;

typedef struct raster_checked_run {
    const raster_checked_shader *shader;
    const raster_checking *checking;
    const raster_fragment_params *pixels; /* NULL but in a fragment shader */
    uint64_t first_place;                 /* in a dispatch, that of the workgroup's first invocation */
    size_t invocation_count;
    unsigned width;

    raster_shadow_block *block; /* the latest that a probe has met */
    arena memory;
    ARRAY(raster_note) notes;
    ARRAY(raster_example) examples; /* one for each site that has any */
    bool has_lost_findings;
} raster_checked_run;

/* run.c */
void raster_run_note(raster_checked_run *run, check_cause cause, const check_probe *probe,
                     const check_probe *other, uint32_t invocation);
void raster_run_add_example(raster_checked_run *run, raster_example example, uint32_t invocation);
void raster_run_find_pixel(const raster_checked_run *run, uint32_t invocation, uint32_t pixel[2]);

/* probe.c */
ir_host_function raster_run_probe;
/* Lets the workgroup pass the barrier that it waits at, if any. */
void raster_run_pass_barrier(raster_checked_run *run);
