/* An attachment comes into the worker's buffers only if something uses it, and goes back only if it has
 * changed. The layers of a tile share its bins, and are painted one after another. */
#include "raster/tile/render.h"

#include "raster/draw/prefetch.h"

enum {
    PREFETCHED_RUN_BYTES = 3 * CACHE_LINE /* later runs mostly follow in memory */
};

/* One layer of one tile. */
typedef struct painting {
    const raster_batch *batch;
    const raster_recording *recording;
    const raster_target *first_target, *end_target;
    raster_worker *worker;
    raster_box tile;
    raster_tile_rect patch; /* its part of the render area */
    raster_slots stored;    /* the image is up to date; any other slot's contents are its clear value */
    raster_slots open;      /* in the worker's buffers */
    uint32_t next_clear;
} painting;

static bool has(raster_slots slots, const raster_target *target)
{
    return slots >> target->slot & 1;
}

static uint8_t *buffer_of(const painting *p, const raster_target *target)
{
    return p->worker->buffers + target->offset;
}

static raster_box tile_box(const raster_grid *grid, uint32_t tile)
{
    int32_t x = (int32_t)(grid->left + tile % grid->columns) * RASTER_TILE_SIZE;
    int32_t y = (int32_t)(grid->top + tile / grid->columns) * RASTER_TILE_SIZE;
    return (raster_box){x, y, x + RASTER_TILE_SIZE - 1, y + RASTER_TILE_SIZE - 1};
}

static void aim_kernels(const painting *p)
{
    raster_fragment_params *params = &p->worker->queue.params;
    params->tile_x = (uint64_t)p->tile.left;
    params->tile_y = (uint64_t)p->tile.top;
    params->view = p->patch.layer;
    for (const raster_target *target = p->first_target; target < p->end_target; target++) {
        uint8_t **address = target->slot == RASTER_DEPTH_SLOT     ? &params->depth
                            : target->slot == RASTER_STENCIL_SLOT ? &params->stencil
                                                                  : &params->colors[target->slot];
        *address = buffer_of(p, target);
    }
}

static void open_targets(painting *p, raster_slots slots)
{
    slots &= ~p->open;
    if (!slots)
        return;
    p->open |= slots;
    for (const raster_target *target = p->first_target; target < p->end_target; target++) {
        if (has(slots & p->stored, target))
            raster_tile_load(target, p->patch, buffer_of(p, target));
        else if (has(slots, target))
            raster_tile_fill(target, p->tile, target->clear, buffer_of(p, target));
    }
}

static void apply_clear(painting *p, const raster_waiting_clear *clear)
{
    raster_box box = raster_box_intersect(clear->box, p->tile);
    if (raster_box_is_empty(box) || p->patch.layer - clear->first_layer >= clear->layer_count)
        return;
    raster_quad_buffer_drain(&p->worker->queue);
    raster_slots slot = 1 << clear->target->slot;
    if (!memcmp(&box, &p->tile, sizeof box))
        p->open |= slot;
    open_targets(p, slot);
    raster_tile_fill(clear->target, box, clear->texel, buffer_of(p, clear->target));
}

static void apply_clears_before(painting *p, uint32_t chunk)
{
    const raster_waiting_clear *clears = p->recording->clears.data;
    while (p->next_clear < p->recording->clears.count && clears[p->next_clear].next_chunk <= chunk)
        apply_clear(p, &clears[p->next_clear++]);
}

static void prefetch_after(const raster_bin_entry *run, const raster_chunk *chunks)
{
    const raster_bin_entry *next = run->next;
    if (!next)
        return;
    if (next->next)
        prefetch(&chunks[next->next->chunk], sizeof *chunks);
    const raster_chunk *chunk = &chunks[next->chunk];
    if (chunk->job != chunks[run->chunk].job)
        raster_prefetch_draw_state(chunk->job);
    prefetch(next, PREFETCHED_RUN_BYTES);
    for (uint32_t i = 0; i < MIN(next->count, RASTER_SMALL_GROUP); i++)
        __builtin_prefetch(&chunk->primitives[next->primitives[i]]);
}

static void draw(painting *p, const raster_bin_entry *runs)
{
    aim_kernels(p);
    const watchdog_alarm *alarm = jit_alarm(p->batch->device->jit);
    for (const raster_bin_entry *run = runs; run && !watchdog_says_stop(alarm); run = run->next) {
        const raster_chunk *chunk = &p->batch->device->backlog.chunks[run->chunk];
        prefetch_after(run, p->batch->device->backlog.chunks);
        if (chunk->view != p->patch.layer)
            continue;
        apply_clears_before(p, run->chunk);
        open_targets(p, p->recording->used);
        raster_quad_buffer_add(&p->worker->queue, chunk, run);
    }
    apply_clears_before(p, UINT32_MAX);
    raster_quad_buffer_drain(&p->worker->queue);
}

static void store(painting *p, const raster_target *target)
{
    if (has(p->open, target) && has(p->recording->written | ~p->stored, target))
        raster_tile_store(target, p->patch, buffer_of(p, target));
    else if (!has(p->stored, target) && p->batch->goal != RASTER_FLUSH_CONTINUE)
        raster_tile_clear_image(target, target->image, p->patch);
    else
        return;
    p->stored |= 1 << target->slot;
}

static void resolve(const painting *p, const raster_target *target)
{
    if (has(p->open, target))
        raster_tile_resolve(target, p->patch, buffer_of(p, target));
    else
        raster_tile_clear_image(target, target->resolve, p->patch);
}

static void close_targets(painting *p)
{
    bool ends = p->batch->goal == RASTER_FLUSH_END_PASS;
    if (ends)
        open_targets(p, p->recording->resolved & p->stored);
    for (const raster_target *target = p->first_target; target < p->end_target; target++) {
        if (target->store || !ends)
            store(p, target);
        if (target->resolve && ends)
            resolve(p, target);
    }
}

void raster_render_tile(void *context, uint32_t tile, unsigned worker)
{
    const raster_batch *batch = context;
    const raster_recording *r = &batch->device->recording;
    const raster_bin_entry *runs = raster_bins_merge(batch->bins, batch->bins_count, tile);
    raster_box box = tile_box(&r->grid, tile);
    for (uint32_t layer = 0; layer < r->layer_count; layer++) {
        if (r->pass.view_mask && !(r->pass.view_mask >> layer & 1))
            continue;
        raster_slots *stored = &r->stored[(size_t)tile * r->layer_count + layer];
        painting p = {.batch = batch,
                      .recording = r,
                      .first_target = r->targets,
                      .end_target = r->targets + r->target_count,
                      .worker = batch->device->workers[worker],
                      .tile = box,
                      .patch = {raster_box_intersect(box, r->area), layer},
                      .stored = *stored | r->loaded};
        draw(&p, runs);
        close_targets(&p);
        *stored = p.stored;
    }
}
