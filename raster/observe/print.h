/* The output of debugPrintfEXT. Invocations run in no fixed order, so their prints are kept until the pass or
 * dispatch has run, and are then sorted by draw, stage and invocation. Only the first RASTER_MAX_PRINTS in
 * that order are kept, so even the cap gives the same lines on any number of threads. */
#pragma once

#include "passes/observe/observe.h"

enum {
    RASTER_MAX_PRINTS = 1000
};

/* A zeroed one is empty. */
typedef struct raster_prints_log {
    struct raster_print *prints; /* from malloc */
    size_t count, capacity;
    uint64_t left_out;
} raster_prints_log;

/* `words` has the site's values, and then the key that passes/observe/observe.h describes. */
void raster_prints_add(raster_prints_log *log, const observe_site *site, uint32_t draw, ir_stage stage,
                       const uint32_t *words, unsigned count);
/* These three leave `log` empty. */
void raster_prints_move(raster_prints_log *to, raster_prints_log *log);
/* To standard error. */
void raster_prints_write(raster_prints_log *log);
void raster_prints_free(raster_prints_log *log);
