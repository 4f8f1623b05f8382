/* The workers bin chunks as they come, until the batch holds enough memory, and then draw its tiles. They
 * meet only when an estimate says that it may be full. So where a batch ends depends on the draws alone,
 * never on the number of threads. */
#include "raster/geometry/batch.h"

#include "base/os/thread.h"
#include "raster/check/check.h"
#include "raster/draw/prefetch.h"

enum {
    BATCH_BYTES = 32 << 20,
    FULL_BYTES = BATCH_BYTES / 4 * 3, /* enough to end a batch, so that it is measured only a few times */
    BIN_BYTES = 16,                   /* a guess, for each vertex or index */
    /* In vertices or indices. */
    PARCEL_SIZE = RASTER_CHUNK_VERTICES / 2,
    CHUNK_OVERHEAD = 64,
};

static void prefetch_ahead(const raster_chunk *chunks, uint32_t count)
{
    if (count > 3)
        raster_prefetch_draw_state(chunks[3].job);
    if (count > 2)
        raster_prefetch_descriptors(chunks[2].job);
    if (count > 1)
        raster_prefetch_buffers(chunks[1].job);
}

static void bin_parcel(void *context, uint32_t item, unsigned worker)
{
    raster_device *device = context;
    raster_backlog *b = &device->backlog;
    raster_binner *binner = device->workers[worker]->binner;
    const uint32_t *parcel = &b->parcel_starts[b->first_parcel + item];
    bool ok = !b->is_out_of_memory &&
              (raster_binner_bins(binner) || raster_binner_open(binner, device->recording.grid));
    for (uint32_t number = parcel[0], end = parcel[1]; ok && number < end; number++) {
        prefetch_ahead(&b->chunks[number], end - number);
        ok = raster_bin_chunk(binner, &b->chunks[number], number);
    }
    if (!ok)
        b->is_out_of_memory = true;
}

static void close_parcel(raster_backlog *b)
{
    if (b->open_size)
        b->parcel_starts[++b->parcel_count] = b->chunk_count;
    b->open_size = 0;
}

/* Readies the pool for the parcels that it has not been given, and returns how many those are. */
static uint32_t give_parcels(raster_device *device)
{
    raster_backlog *b = &device->backlog;
    /* Any other use of the pool, even in the middle of a pass, has finished those that it had. */
    if (!b->given_count || pool_latest_job(device->pool) != bin_parcel) {
        pool_start(device->pool, bin_parcel, device);
        b->first_parcel = b->given_count;
    }
    uint32_t count = b->parcel_count - b->given_count;
    b->given_count = b->parcel_count;
    return count;
}

void raster_drop_chunks(raster_device *device)
{
    raster_backlog *b = &device->backlog;
    pool_finish(device->pool, 0);
    for (unsigned i = 0; i < pool_size(device->pool); i++)
        raster_binner_close(device->workers[i]->binner);
    b->chunk_count = b->parcel_count = b->first_parcel = b->given_count = b->open_size = 0;
    b->binned_bytes = 0;
    b->is_out_of_memory = false;
    b->has_new_batch = true;
}

static bool compile_kernels(raster_device *device, tw_error *error)
{
    raster_recording *r = &device->recording;
    uint32_t count = (uint32_t)r->uncompiled.count;
    if (!count)
        return true;
    r->uncompiled.count = 0;
    pool_finish(device->pool, 0);
    return raster_compile_kernels(device->jit, device->pool, r->uncompiled.data, count, error);
}

static bool bin_all(raster_device *device, tw_error *error)
{
    raster_backlog *b = &device->backlog;
    if (!compile_kernels(device, error))
        return false;
    close_parcel(b);
    pool_finish(device->pool, give_parcels(device));
    b->binned_bytes = 0;
    for (unsigned i = 0; i < pool_size(device->pool); i++)
        b->binned_bytes += raster_binner_bytes(device->workers[i]->binner);
    return !b->is_out_of_memory || error_set(error, "out of memory for a batch of triangles");
}

static void paint(raster_device *device, raster_flush_mode goal)
{
    const raster_bins *bins[THREAD_MAX_COUNT];
    raster_batch batch = {.device = device, .goal = goal, .bins = bins};
    for (unsigned i = 0; i < pool_size(device->pool); i++) {
        bins[batch.bins_count] = raster_binner_bins(device->workers[i]->binner);
        batch.bins_count += bins[batch.bins_count] != NULL;
    }
    pool_run(device->pool, device->recording.grid.count, raster_render_tile, &batch);
}

static bool end_batch(raster_device *device, bool ok)
{
    raster_drop_chunks(device);
    device->recording.clears.count = 0;
    device->recording.has_failed = !ok;
    raster_check_publish(device->check);
    return ok;
}

bool raster_flush(raster_device *device, raster_flush_mode goal, tw_error *error)
{
    if (!bin_all(device, error))
        return end_batch(device, false);
    paint(device, goal);
    return end_batch(device, raster_sampler_functions_check(device->sampler_functions, error) &&
                                 watchdog_check(jit_alarm(device->jit), error));
}

static size_t batch_bytes(const raster_backlog *b)
{
    return b->binned_bytes + (b->has_new_batch ? 0 : b->job_arenas[b->turn].used);
}

static bool make_room(raster_device *device, tw_error *error)
{
    const raster_backlog *b = &device->backlog;
    bool has_places = b->chunk_count < RASTER_MAX_WAITING_CHUNKS;
    if (has_places && batch_bytes(b) < BATCH_BYTES)
        return true;
    if (!bin_all(device, error))
        return end_batch(device, false);
    return (has_places && batch_bytes(b) < FULL_BYTES) || raster_flush(device, RASTER_FLUSH_CONTINUE, error);
}

arena *raster_make_room_for_draw(raster_device *device, tw_error *error)
{
    raster_backlog *b = &device->backlog;
    if (!make_room(device, error))
        return NULL;
    if (b->has_new_batch) {
        b->turn ^= b->chunk_count != 0;
        arena_reset(&b->job_arenas[b->turn]);
        b->has_new_batch = false;
        device->recording.last_job = NULL;
    }
    return &b->job_arenas[b->turn];
}

/* As if no vertex were shared and nothing were culled. */
static size_t bytes_a_position(const raster_draw_state *job)
{
    bool is_widened = !raster_draws_triangles(job) || job->polygon_mode != VK_POLYGON_MODE_FILL;
    return sizeof(raster_screen_vertex) + job->varying_stride + BIN_BYTES +
           (is_widened ? 2 * sizeof(raster_clipped_triangle) : 0);
}

bool raster_add_chunk(raster_device *device, const raster_chunk *chunk, tw_error *error)
{
    raster_backlog *b = &device->backlog;
    if (!make_room(device, error))
        return false;
    uint32_t size = (chunk->count + chunk->job->vertices_per_primitive - 1) * chunk->instance_count;
    b->chunks[b->chunk_count++] = *chunk;
    b->binned_bytes += size * bytes_a_position(chunk->job);
    b->open_size += size + CHUNK_OVERHEAD;
    if (b->open_size < PARCEL_SIZE)
        return true;
    close_parcel(b);
    if (!device->recording.uncompiled.count)
        pool_add(device->pool, give_parcels(device));
    return true;
}
