/* List scheduling of the recorded items, from join to join. */
#include "base/os/task_graph.h"

#include <inttypes.h>

#include "base/os/pool.h"

enum {
    CLAIM_NANOSECONDS = 100 /* to take an item, whose counters are in another core's cache */
};

void task_graph_begin(task_graph *graph)
{
    graph->waiting.count = 0;
    *graph = (task_graph){.cores = graph->cores, .memory = graph->memory, .waiting = graph->waiting};
}

void task_graph_add_serial(task_graph *graph, uint64_t duration)
{
    graph->free_at[0] += duration;
    graph->serial += duration;
    graph->work += duration;
}

void task_graph_add_item(task_graph *graph, uint64_t duration)
{
    if (!array_push(&graph->memory, &graph->waiting, (task_graph_item){graph->free_at[0], duration})) {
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

void task_graph_join(task_graph *graph)
{
    uint64_t joined = graph->free_at[0], end = joined, unlimited_end = joined;
    array_foreach (item, &graph->waiting) {
        unsigned first = 0;
        for (unsigned core = 1; core < graph->cores; core++) {
            if (start_time(graph, core, item->offered) < start_time(graph, first, item->offered))
                first = core;
        }
        graph->free_at[first] = start_time(graph, first, item->offered) + CLAIM_NANOSECONDS + item->duration;
        end = MAX(end, graph->free_at[first]);
        unlimited_end = MAX(unlimited_end, item->offered + item->duration);
    }
    graph->free_at[0] = end;
    graph->critical_path += unlimited_end - joined;
    graph->join_count += graph->waiting.count > 0;
    graph->waiting.count = 0;
}

void task_graph_print(const task_graph *graph, FILE *out)
{
    const double ms = 1e-6, predicted = (double)graph->free_at[0];
    fprintf(out,
            "tilewave: %" PRIu64 " tasks, %" PRIu64 " joins; work %.3f ms, serial %.3f ms, critical path %.3f ms; "
            "predicted on %u cores: %.3f ms, %.1f times as fast\n",
            graph->item_count, graph->join_count, ms * (double)graph->work, ms * (double)graph->serial,
            ms * (double)(graph->serial + graph->critical_path), graph->cores, ms * predicted, (double)graph->work / predicted);
}

void task_graph_free(task_graph *graph)
{
    arena_free(&graph->memory);
}
