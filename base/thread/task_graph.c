/* List scheduling of the recorded items, from join to join. */
#include "base/thread/task_graph.h"

#include <inttypes.h>

#include "base/thread/pool.h"

enum {
    CLAIM_NANOSECONDS = 100 /* to take an item, whose counters are in another core's cache */
};

void task_graph_begin(task_graph *graph)
{
    arena_reset(&graph->memory);
    *graph = (task_graph){.cores = graph->cores, .memory = graph->memory};
}

void task_graph_add_serial(task_graph *graph, uint64_t duration)
{
    graph->free_at[0] += duration;
    graph->serial += duration;
    graph->work += duration;
}

void task_graph_add_item(task_graph *graph, bool is_background, uint64_t duration)
{
    if (!array_push(&graph->memory, &graph->queues[is_background].items,
                    (task_graph_item){graph->free_at[0], duration})) {
        task_graph_add_serial(graph, duration);
        return;
    }
    graph->work += duration;
    graph->item_count++;
}

/* A worker that has spun for too long is asleep, and so is one that has had nothing to do yet. */
static uint64_t start_time(const task_graph *graph, unsigned core, uint64_t offered)
{
    uint64_t free = graph->free_at[core];
    bool sleeps = core && (!free || offered > free + POOL_SPIN_NANOSECONDS);
    return sleeps ? offered + POOL_SPIN_NANOSECONDS : MAX(free, offered);
}

/* Gives the queue's next item to the first free core from `least_core` on, if it would start before `limit`.
 */
static bool schedule_next(task_graph *graph, task_graph_queue *queue, unsigned least_core, uint64_t limit)
{
    if (queue->next == queue->items.count || least_core >= graph->cores)
        return false;
    task_graph_item item = queue->items.data[queue->next];
    unsigned first = least_core;
    for (unsigned core = first + 1; core < graph->cores; core++) {
        if (start_time(graph, core, item.offered) < start_time(graph, first, item.offered))
            first = core;
    }
    uint64_t start = start_time(graph, first, item.offered);
    if (start >= limit)
        return false;
    graph->free_at[first] = start + CLAIM_NANOSECONDS + item.duration;
    queue->end = MAX(queue->end, graph->free_at[first]);
    queue->unlimited_end = MAX(queue->unlimited_end, item.offered + item.duration);
    queue->next++;
    return true;
}

/* The workers take background items whenever the foreground has none for them. */
void task_graph_join(task_graph *graph, bool is_background)
{
    task_graph_queue *queue = &graph->queues[is_background];
    uint64_t joined = graph->free_at[0];
    while (queue->next < queue->items.count) {
        if (is_background ||
            !schedule_next(graph, &graph->queues[true], 1, queue->items.data[queue->next].offered))
            schedule_next(graph, queue, 0, UINT64_MAX);
    }
    graph->free_at[0] = MAX(joined, queue->end);
    graph->critical_path += MAX(joined, queue->unlimited_end) - joined;
    graph->join_count += queue->next > 0;
    queue->items.count = queue->next = 0;
}

void task_graph_print(const task_graph *graph, FILE *out)
{
    const double ms = 1e-6, predicted = (double)graph->free_at[0];
    fprintf(out,
            "tilewave: %" PRIu64 " tasks, %" PRIu64
            " joins; work %.3f ms, serial %.3f ms, critical path %.3f ms; "
            "predicted on %u cores: %.3f ms, %.1f times as fast\n",
            graph->item_count, graph->join_count, ms * (double)graph->work, ms * (double)graph->serial,
            ms * (double)(graph->serial + graph->critical_path), graph->cores, ms * predicted,
            (double)graph->work / predicted);
}

void task_graph_free(task_graph *graph)
{
    arena_free(&graph->memory);
}
