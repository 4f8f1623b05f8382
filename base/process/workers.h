/* A pool of child processes that work ahead through a list of items, while the parent takes the results in
 * order. An item that a worker declines, or crashes on, is left for the parent to do itself. */
#pragma once

#include <stdio.h>

#include "base/util.h"

enum {
    WORKERS_MAX_COUNT = 8
};

typedef struct workers workers;

/* Both functions run in a worker, on its own copy of the context. */
typedef struct workers_job {
    size_t item_count;
    bool (*run)(void *context, size_t item, FILE *out); /* false declines the item */
    void (*finish)(void *context);                      /* after its last item */
    void *context;
} workers_job;

/* Forks up to `count` workers, so the process should have no other thread yet. They do nothing until the
 * first workers_take, and die with this thread. NULL if memory runs out. */
workers *workers_start(unsigned count, workers_job job);
/* Returns once every worker has ended. One that is in the middle of an item is killed. NULL is allowed. */
void workers_stop(workers *w);

/* Waits for the next item, counting from 0, and returns what `run` wrote for it, which the caller frees. What
 * the worker printed meanwhile now appears on standard error.
 *
 * NULL if no worker did the item. Nothing is printed then, and the workers are idle until the next call, so
 * the caller has the machine to itself. */
char *workers_take(workers *w, size_t *size);
