/* Groups a batch's chunks into tasks for the thread pool, and keeps account of its memory. The account
 * depends on the draws alone, never on the number of threads or on their timing. */
#include "raster/geometry/batch.h"

#include <stdlib.h>

#include "raster/draw/prefetch.h"
#include "raster/geometry/feedback.h"

enum {
    MAX_BYTES = 32 << 20,
    /* A batch that is measured at this size counts as full. The margin keeps it from being measured often. */
    FULL_BYTES = MAX_BYTES / 4 * 3,
    BIN_BYTES = 16, /* a guess, for each vertex or index */

    /* In vertices or indices. */
    TASK_SIZE = RASTER_CHUNK_VERTICES / 2,
    CHUNK_OVERHEAD = 64,
};

raster_batch *raster_batch_create(pool *workers, unsigned register_lanes)
{
    raster_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->pool = workers;
    for (unsigned i = 0; i < pool_size(workers); i++) {
        batch->binners[i] = raster_binner_create(register_lanes);
        if (!batch->binners[i]) {
            raster_batch_destroy(batch);
            return NULL;
        }
    }
    return batch;
}

void raster_batch_destroy(raster_batch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; i < COUNT_OF(batch->binners); i++)
        raster_binner_destroy(batch->binners[i]);
    for (size_t i = 0; i < COUNT_OF(batch->draw_arenas); i++)
        arena_free(&batch->draw_arenas[i]);
    free(batch);
}

void raster_batch_begin_pass(raster_batch *batch, raster_tile_grid grid)
{
    batch->grid = grid;
    batch->last_draw = NULL;
}

void raster_batch_reset(raster_batch *batch)
{
    if (batch->started_count && !batch->is_binned)
        pool_finish(batch->pool, 0);
    for (unsigned i = 0; i < pool_size(batch->pool); i++)
        raster_binner_close(batch->binners[i]);
    batch->chunk_count = batch->task_count = batch->first_task = batch->started_count = batch->open_size = 0;
    batch->binned_bytes = 0;
    batch->captured_from = 0;
    batch->has_captures = false;
    batch->is_out_of_memory = false;
    batch->was_reset = true;
}

arena *raster_batch_draw_arena(raster_batch *batch)
{
    if (batch->was_reset) {
        /* Any chunks here are the rest of a draw whose state is in the current arena. */
        batch->current_arena ^= batch->chunk_count != 0;
        arena_reset(&batch->draw_arenas[batch->current_arena]);
        batch->was_reset = false;
        batch->last_draw = NULL;
    }
    return &batch->draw_arenas[batch->current_arena];
}

/* The memory that binning one vertex or index takes, if no vertex is shared and nothing is culled. */
static size_t estimate_bytes(const raster_draw_state *draw)
{
    bool is_captured = draw->stages && draw->stages->feedback;
    return sizeof(raster_screen_vertex) + draw->varying_stride + BIN_BYTES +
           (is_captured ? raster_io_stride(draw->linkage->last->output_layout) : 0) +
           (raster_is_widened(draw) && !raster_keeps_points_whole(draw)
                ? RASTER_CORNERS * sizeof(raster_clipped_vertex)
                : 0);
}

static void close_task(raster_batch *batch)
{
    if (batch->open_size)
        batch->task_starts[++batch->task_count] = batch->chunk_count;
    batch->open_size = 0;
}

bool raster_batch_add(raster_batch *batch, const raster_chunk *chunk)
{
    const raster_stage_plan *stages = chunk->draw->stages;
    uint32_t size = stages
                        ? (uint32_t)divide_up(chunk->count, chunk->draw->shape.step) * stages->amplification
                        : (chunk->count + chunk->draw->vertices_per_primitive - 1) * chunk->instance_count;
    batch->has_captures |= stages && stages->feedback;
    batch->chunks[batch->chunk_count++] = *chunk;
    batch->binned_bytes += size * estimate_bytes(chunk->draw);
    batch->open_size += size + CHUNK_OVERHEAD;
    if (batch->open_size < TASK_SIZE)
        return false;
    close_task(batch);
    return true;
}

static void prefetch_ahead(const raster_chunk *chunks, uint32_t count)
{
    if (count > 3)
        raster_prefetch_draw_state(chunks[3].draw);
    if (count > 2)
        raster_prefetch_descriptors(chunks[2].draw);
    if (count > 1)
        raster_prefetch_buffers(chunks[1].draw);
}

static void bin_task(void *context, uint32_t item, unsigned worker)
{
    raster_batch *batch = context;
    raster_binner *binner = batch->binners[worker];
    const uint32_t *task = &batch->task_starts[batch->first_task + item];
    bool ok =
        !batch->is_out_of_memory && (raster_binner_bins(binner) || raster_binner_open(binner, batch->grid));
    for (uint32_t number = task[0], end = task[1]; ok && number < end; number++) {
        prefetch_ahead(&batch->chunks[number], end - number);
        ok = raster_bin_chunk(binner, &batch->chunks[number], number);
    }
    if (!ok)
        batch->is_out_of_memory = true;
}

/* Readies the pool for the tasks that it has not been given, and returns how many those are. */
static uint32_t take_new_tasks(raster_batch *batch)
{
    /* Any other use of the pool, such as compiling, has finished the tasks that it had. */
    if (!batch->started_count || pool_latest_job(batch->pool) != bin_task) {
        pool_start(batch->pool, bin_task, batch);
        batch->first_task = batch->started_count;
    }
    uint32_t count = batch->task_count - batch->started_count;
    batch->started_count = batch->task_count;
    batch->is_binned = false;
    return count;
}

void raster_batch_start_binning(raster_batch *batch)
{
    pool_add(batch->pool, take_new_tasks(batch));
}

static void write_captured(void *context, uint32_t item, unsigned worker)
{
    (void)worker;
    const raster_batch *batch = context;
    raster_write_captured(&batch->chunks[batch->captured_from + item]);
}

static void finish_feedback(raster_batch *batch)
{
    if (batch->has_captures && !batch->is_out_of_memory) {
        for (uint32_t number = batch->captured_from; number < batch->chunk_count; number++)
            raster_place_captured(&batch->chunks[number]);
        pool_run(batch->pool, batch->chunk_count - batch->captured_from, write_captured, batch);
    }
    batch->captured_from = batch->chunk_count;
    batch->has_captures = false;
}

bool raster_batch_finish_binning(raster_batch *batch, tw_error *error)
{
    close_task(batch);
    pool_finish(batch->pool, take_new_tasks(batch));
    batch->is_binned = true;
    finish_feedback(batch);
    batch->binned_bytes = 0;
    for (unsigned i = 0; i < pool_size(batch->pool); i++)
        batch->binned_bytes += raster_binner_bytes(batch->binners[i]);
    return !batch->is_out_of_memory || error_set(error, "out of memory for a batch of triangles");
}

static bool has_reached(const raster_batch *batch, size_t limit)
{
    size_t draw_bytes = batch->was_reset ? 0 : batch->draw_arenas[batch->current_arena].used;
    return batch->chunk_count == RASTER_MAX_BATCH_CHUNKS || batch->binned_bytes + draw_bytes >= limit;
}

bool raster_batch_may_be_full(const raster_batch *batch)
{
    return has_reached(batch, MAX_BYTES);
}

bool raster_batch_is_full(const raster_batch *batch)
{
    return has_reached(batch, FULL_BYTES);
}
