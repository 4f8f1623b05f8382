/* The two parallel phases of drawing. The workers bin chunks until the batch holds enough memory, and then
 * draw its tiles. Where a batch ends depends on the draws alone, never on the number of threads. */
#include "raster/flush.h"

#include <stdatomic.h>

#include "base/thread.h"
#include "raster/transfer.h"

enum {
    BATCH_BYTES = 12 << 20,
    /* A batch's size is looked at after each round, of about this many vertices or indices. */
    ROUND_SIZE = 64 * RASTER_CHUNK_VERTICES,
    CHUNK_OVERHEAD = 256, /* what even the smallest chunk counts for */
};

typedef struct phase {
    raster_device *device;
    uint32_t first_chunk;
    bool ends_pass;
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

static raster_box tile_box(const raster_recording *r, uint32_t tile)
{
    int32_t x = (int32_t)(r->grid.left + tile % r->grid.columns) * RASTER_TILE_SIZE;
    int32_t y = (int32_t)(r->grid.top + tile / r->grid.columns) * RASTER_TILE_SIZE;
    return (raster_box){x, y, x + RASTER_TILE_SIZE - 1, y + RASTER_TILE_SIZE - 1};
}

/* Each worker's list of runs is latest first. This merges them, turning the links round as it goes. */
static raster_run *runs_in_order(const raster_device *device, uint32_t tile)
{
    raster_run *lists[THREAD_MAX_COUNT], *ordered = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < pool_size(device->pool); i++) {
        lists[count] = raster_binner_runs(device->workers[i]->binner, tile);
        count += lists[count] != NULL;
    }
    while (count) {
        unsigned latest = 0;
        for (unsigned i = 1; i < count; i++)
            latest = lists[i]->chunk > lists[latest]->chunk ? i : latest;
        raster_run *run = lists[latest];
        lists[latest] = run->next ? run->next : lists[--count];
        run->next = ordered;
        ordered = run;
    }
    return ordered;
}

static uint8_t **buffer_of(raster_worker *worker, const raster_target *target)
{
    raster_fragment_params *params = &worker->queue.params;
    return target->slot < RASTER_MAX_COLOR_TARGETS ? &params->colors[target->slot] : &params->depth;
}

static void open_tile(const raster_recording *r, raster_worker *worker, uint32_t tile)
{
    raster_box box = tile_box(r, tile);
    worker->queue.params.tile_x = (uint64_t)box.left;
    worker->queue.params.tile_y = (uint64_t)box.top;
    uint8_t *buffer = worker->buffers;
    for (const raster_target *target = r->targets; target < r->targets + r->target_count; target++) {
        size_t size = (size_t)RASTER_TILE_PIXELS * target->texel_size;
        if (target->load == VK_ATTACHMENT_LOAD_OP_LOAD || r->is_started[tile])
            raster_tile_load(target, raster_box_intersect(box, r->area), buffer);
        else
            raster_fill(buffer, size, target->clear, target->texel_size);
        *buffer_of(worker, target) = buffer;
        buffer += size;
    }
}

static void draw_tile(void *context, uint32_t tile, unsigned index)
{
    const phase *p = context;
    const raster_recording *r = &p->device->recording;
    raster_worker *worker = p->device->workers[index];
    raster_box box = raster_box_intersect(tile_box(r, tile), r->area);
    const raster_run *runs = runs_in_order(p->device, tile);
    if (runs) {
        open_tile(r, worker, tile);
        for (const raster_run *run = runs; run; run = run->next)
            raster_queue_add_run(&worker->queue, &r->chunks.data[run->chunk], run);
        raster_queue_drain(&worker->queue);
        r->is_started[tile] = true;
    }
    for (const raster_target *target = r->targets; target < r->targets + r->target_count; target++) {
        if (runs && (target->store || !p->ends_pass))
            raster_tile_store(target, box, *buffer_of(worker, target));
        else if (p->ends_pass && !r->is_started[tile] && target->store &&
                 target->load != VK_ATTACHMENT_LOAD_OP_LOAD)
            raster_tile_clear_image(target, box);
    }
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

bool raster_flush(raster_device *device, bool ends_pass, tw_error *error)
{
    raster_recording *r = &device->recording;
    if (!raster_compile_kernels(device->jit, device->pool, r->uncompiled.data, (uint32_t)r->uncompiled.count,
                                error))
        return false;
    r->uncompiled.count = 0;

    phase p = {.device = device};
    do {
        if (!bin_batch(&p))
            return error_set(error, "out of memory for a batch of triangles");
        p.ends_pass = ends_pass && p.first_chunk == r->chunks.count;
        pool_run(device->pool, r->grid.count, draw_tile, &p);
    } while (p.first_chunk < r->chunks.count);
    r->chunks.count = 0;
    return true;
}
