/* What the files of this folder share. */
#pragma once

#include <pthread.h>

#include "raster/observe/observer.h"
#include "raster/observe/print.h"

typedef struct raster_event {
    observe_event event;
    const char *label;
    ARRAY(uint32_t) steps;
    uint32_t first_samples; /* that the shader first ran for */
    bool is_reached, has_passed_stencil, has_passed, is_shaded, is_kept, is_finished;
} raster_event;

typedef struct raster_map {
    uint32_t width, height;
    observe_pixel *pixels; /* mapped from its file */
} raster_map;

struct raster_observer {
    arena memory;
    observe_request request;
    const char *folder; /* NULL without a request */
    const char *check_path;
    uint64_t id; /* tells its files and shaders from those of other devices */
    _Atomic uint32_t shader_count;
    uint64_t pass_count;
    uint32_t frame_count;

    const raster_image *colors[RASTER_MAX_COLOR_TARGETS]; /* of the pass */
    bool traces_pass;
    ARRAY(raster_map) maps;
    raster_map map; /* of the pass; it may have no pixels */

    arena trace_memory;
    ARRAY(raster_event) events;

    pthread_mutex_t lock; /* for the prints */
    raster_prints_log prints;
};

/* observer.c: appends a record to the log, or says why it cannot. */
void raster_observer_append(const raster_observer *o, observe_writer *w, observe_record_kind kind);

/* trace.c */

/* One lane's report. `words` starts with the event. */
void raster_trace_report(raster_observer *o, const raster_kernel_source *source, const void *params,
                         uint32_t site, const uint32_t *words, unsigned count);
void raster_trace_publish(raster_observer *o);
/* Writes what the pass has left in the traced pixel. */
void raster_trace_end_pass(raster_observer *o);
