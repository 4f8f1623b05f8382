/* A pool of threads that share out the items of one job at a time. */
#pragma once

#include "base/util.h"

typedef struct pool pool;

/* Does one item. `worker` is below pool_size, and no two threads have the same one. */
typedef void pool_job(void *context, uint32_t item, unsigned worker);

/* `size` counts the caller of pool_run, which works too. NULL on failure. */
pool *pool_create(unsigned size);
void pool_destroy(pool *p);
unsigned pool_size(const pool *p);

/* Does items 0 to count - 1, started in order, and returns when all are done. One caller at a time. */
void pool_run(pool *p, uint32_t count, pool_job *job, void *context);

/* pool_run in steps, for a caller that makes the items while the others work on them. Starting a job finishes
 * the one before. */
void pool_start(pool *p, pool_job *job, void *context);
/* The one that was started last, or NULL. */
pool_job *pool_latest_job(const pool *p);
/* Adds that many items. A pool of one thread does them at once. */
void pool_add(pool *p, uint32_t count);
/* Adds that many, and works until all so far are done. */
void pool_finish(pool *p, uint32_t count);
