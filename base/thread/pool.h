/* A fork-join thread pool. A job is a function that is called for each of a number of items, in parallel. The
 * pool runs one job in the foreground, and may have another in the background. */
#pragma once

#include "base/util.h"

typedef struct pool pool;

enum {
    POOL_SPIN_NANOSECONDS = 40000 /* that an idle thread spins: about what it costs to sleep and be woken */
};

/* Does one item. `worker` is below pool_size, and no two threads have the same one. */
typedef void pool_job(void *context, uint32_t item, unsigned worker);

/* `size` counts the caller of pool_run, which works too. NULL on failure. */
pool *pool_create(unsigned size);
void pool_destroy(pool *p);
unsigned pool_size(const pool *p);
/* The number of threads to cut work for. It is pool_size, except while predicting. */
unsigned pool_width(const pool *p);

/* Has a pool of one thread predict its work on that many cores, as task_graph.h describes, until
 * pool_end_prediction prints the result. That does nothing if no prediction has begun. */
void pool_begin_prediction(pool *p, unsigned cores);
void pool_end_prediction(pool *p);

/* Does items 0 to count - 1, started in order, and returns when all are done. One caller at a time. */
void pool_run(pool *p, uint32_t count, pool_job *job, void *context);

/* pool_run in steps, for a caller that makes the items while the others work on them. Starting a job finishes
 * the one before. */
void pool_start(pool *p, pool_job *job, void *context);
/* The job that was started last, or NULL. */
pool_job *pool_latest_job(const pool *p);
/* Adds `count` items to the current job. A pool of one thread runs them at once. */
void pool_add(pool *p, uint32_t count);
/* Adds `count` items, and works on items itself until all of the job's are done. */
void pool_finish(pool *p, uint32_t count);

/* Starts a job that goes on while the caller does other things, such as other jobs. It finishes the
 * background job before it. */
void pool_run_in_background(pool *p, uint32_t count, pool_job *job, void *context);
/* Works on the background job until it is done. */
void pool_finish_background(pool *p);
