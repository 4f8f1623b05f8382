/* The two parallel phases of drawing. The workers bin chunks until the batch holds enough memory, and then
 * draw its tiles. Where a batch ends depends on the draws alone, never on the number of threads. */
#include "raster/flush.h"

#include <stdatomic.h>

enum {
    BATCH_BYTES = 12 << 20,
    /* A batch's size is looked at after each round, of about this many vertices or indices. */
    ROUND_SIZE = 64 * RASTER_CHUNK_VERTICES,
    CHUNK_OVERHEAD = 256, /* what even the smallest chunk counts for */
};

typedef struct phase {
    raster_device *device;
    uint32_t first_chunk;
    atomic_bool out_of_memory;
} phase;

static void bin_chunk(void *context, uint32_t item, unsigned worker)
{
    phase *p = context;
    uint32_t number = p->first_chunk + item;
    if (!p->out_of_memory && !raster_bin_chunk(p->device->workers[worker]->binner,
                                               &p->device->recording.chunks.data[number], number))
        p->out_of_memory = true;
}

static uint32_t round_length(const raster_recording *r, uint32_t first)
{
    uint32_t end = first;
    for (uint32_t size = 0; end < r->chunks.count && size < ROUND_SIZE; end++)
        size += MAX(r->chunks.data[end].count, CHUNK_OVERHEAD);
    return end - first;
}

static size_t batch_bytes(const raster_device *device)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < pool_size(device->pool); i++)
        bytes += raster_binner_bytes(device->workers[i]->binner);
    return bytes;
}

/* Bins from `p->first_chunk` on, and moves that past what was binned. */
static bool bin_batch(phase *p)
{
    raster_device *device = p->device;
    const raster_recording *r = &device->recording;
    for (unsigned i = 0; i < pool_size(device->pool); i++) {
        if (!raster_binner_reset(device->workers[i]->binner, r->grid))
            return false;
    }
    while (p->first_chunk < r->chunks.count && batch_bytes(device) < BATCH_BYTES && !p->out_of_memory) {
        uint32_t count = round_length(r, p->first_chunk);
        pool_run(device->pool, count, bin_chunk, p);
        p->first_chunk += count;
    }
    return !p->out_of_memory;
}

bool raster_flush(raster_device *device, raster_goal goal, tw_error *error)
{
    raster_recording *r = &device->recording;
    if (!raster_compile_kernels(device->jit, device->pool, r->uncompiled.data, (uint32_t)r->uncompiled.count,
                                error))
        return false;
    r->uncompiled.count = 0;

    phase p = {.device = device};
    raster_batch batch = {.device = device};
    do {
        if (!bin_batch(&p))
            return error_set(error, "out of memory for a batch of triangles");
        batch.goal = p.first_chunk == r->chunks.count ? goal : RASTER_GOAL_CONTINUE;
        batch.first_clear = batch.end_clear;
        while (batch.end_clear < r->clears.count &&
               r->clears.data[batch.end_clear].next_chunk <= p.first_chunk)
            batch.end_clear++;
        pool_run(device->pool, r->grid.count, raster_paint_tile, &batch);
    } while (p.first_chunk < r->chunks.count);
    r->chunks.count = r->clears.count = 0;
    return true;
}
