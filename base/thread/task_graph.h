/* Predicts how long some work would take on more cores than there are, for TILEWAVE_DEBUG=cores=N.
 *
 * A pool of one thread runs every item, and reports here how long each took, when it was offered, and where
 * its caller waited. That is the work's task graph. Each item is then scheduled, in order, on the core that
 * is free first. Real threads take tiles in another order (affinity.h), but they too are never idle while one
 * is left. The prediction allows for waking threads, but not for the caches and the memory that real cores
 * share.
 */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "base/thread/thread.h"

typedef struct task_graph_item {
    uint64_t offered, duration;
} task_graph_item;

/* The items of a job that have no core yet. */
typedef struct task_graph_queue {
    ARRAY(task_graph_item) items;
    size_t next;
    uint64_t end, unlimited_end; /* of its items so far, and the same if every item had a core of its own */
} task_graph_queue;

/* Times are in nanoseconds. A zeroed graph, with `cores` set, is ready to begin. */
typedef struct task_graph {
    unsigned cores;
    arena memory;
    task_graph_queue queues[2];         /* by whether the job is in the background */
    uint64_t free_at[THREAD_MAX_COUNT]; /* in predicted time. Core 0 is the caller's */
    uint64_t serial, work, critical_path, item_count, join_count;
} task_graph;

void task_graph_begin(task_graph *graph);
/* The caller has worked by itself for so long. */
void task_graph_add_serial(task_graph *graph, uint64_t duration);
void task_graph_add_item(task_graph *graph, bool is_background, uint64_t duration);
/* The caller works on that job's items too, and waits for them all. */
void task_graph_join(task_graph *graph, bool is_background);
void task_graph_print(const task_graph *graph, FILE *out);
void task_graph_free(task_graph *graph);
