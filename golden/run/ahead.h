/* Judges the small scenes of a suite side by side, ahead of their turn. */
#pragma once

#include "base/process/workers.h"
#include "golden/render/renderer.h"
#include "golden/run/run.h"

/* The caller sets the first five fields, and zeroes the rest. */
typedef struct golden_ahead {
    /* It runs in a worker process, so it must change no file, and must draw on `renderer`. */
    golden_judge_item *judge;
    void *context;
    golden_renderer *renderer; /* not open yet: each worker opens its own copy */
    const render_settings *options;
    size_t scene_count;

    workers *workers;
    device_options worker_options;
    uint64_t worker_memory; /* a worker's limit, once its device is open */
    size_t taken, handed_back;
} golden_ahead;

/* Call it before any device is opened. Where workers would not help or cannot be had, it starts none. */
void golden_ahead_start(golden_ahead *ahead);
/* The verdict on the next scene, in the arena, without pictures if they are equal. False if the caller has to
 * judge that scene itself. */
bool golden_ahead_take(golden_ahead *ahead, arena *a, golden_verdict *v);
/* It may be called at any time, and more than once. */
void golden_ahead_stop(golden_ahead *ahead);
