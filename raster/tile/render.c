/* A tile is rendered by one thread, in that thread's own copy of the attachments, so depth tests and
 * blending take no lock and stay in the cache. The thread walks the tile's bin entries in order, and feeds
 * their triangles to its quad buffer.
 *
 * An attachment is loaded only if something uses it, and stored only if it has changed. A load op's clear
 * is put off until then: a tile that nothing touches is written once, straight to the image. The
 * layers of a tile share its bins, and are rendered one after another.
 *
 * A small target has too few tiles for many cores. Each tile is then cut into bands of rows. A band is
 * rendered as if it were its tile, under a scissor.
 */
#include "raster/tile/render.h"

#include "base/pages.h"
#include "raster/draw/prefetch.h"
#include "raster/tile/quad_buffer.h"

enum {
    TASKS_PER_THREAD = 4, /* that even out tiles of unequal cost */
    MOST_BANDS = RASTER_TILE_SIZE / RASTER_BLOCK_SIZE,
    PREFETCHED_ENTRY_BYTES = 3 * CACHE_LINE /* later entries mostly follow in memory */
};

struct raster_tile_worker {
    raster_quad_buffer quad_buffer;
    _Alignas(64) uint8_t table[PASS_TABLE_SIZE];
    /* The tile's copy of each attachment, at its target's offset. */
    _Alignas(64)
        uint8_t buffers[RASTER_SLOT_COUNT * RASTER_MAX_SAMPLES * RASTER_TILE_PIXELS * RASTER_MAX_TEXEL_SIZE];
};

/* The buffers are large enough for the worst pass. They are mapped, without huge pages, so that only the part
 * that passes really use takes memory. */
raster_tile_worker *raster_tile_worker_create(unsigned register_lanes)
{
    raster_tile_worker *worker = pages_map(sizeof *worker);
    if (!worker)
        return NULL;
    pages_avoid_huge(worker, sizeof *worker);
    worker->quad_buffer.params.table = worker->table;
    worker->quad_buffer.scan_small = RASTER_SIMD_CHOOSE(raster_scan_small, register_lanes);
    worker->quad_buffer.cull_boxes = RASTER_SIMD_CHOOSE(raster_hi_z_cull_boxes, register_lanes);
    worker->quad_buffer.strips_to_quads = RASTER_SIMD_CHOOSE(raster_strips_to_quads, register_lanes);
    return worker;
}

void raster_tile_worker_destroy(raster_tile_worker *worker)
{
    pages_unmap(worker, sizeof *worker);
}

/* One layer of one tile, while it is being rendered. */
typedef struct tile_layer {
    const raster_tile_job *job;
    const raster_framebuffer *framebuffer;
    const raster_target *first_target, *end_target;
    raster_tile_worker *worker;
    raster_box tile, band; /* not cut to the render area */
    raster_tile_rect rect; /* the band's part of the render area */
    raster_slots stored;   /* their images are up to date; any other slot still stands for its clear value */
    raster_slots resident; /* they are in the worker's buffers */
    uint32_t next_clear;
} tile_layer;

static bool has(raster_slots slots, const raster_target *target)
{
    return slots >> target->slot & 1;
}

static uint8_t *buffer_of(const tile_layer *t, const raster_target *target)
{
    return t->worker->buffers + target->offset;
}

static raster_box tile_box(const raster_tile_grid *grid, uint32_t tile)
{
    int32_t x = (int32_t)(grid->left + tile % grid->columns) * RASTER_TILE_SIZE;
    int32_t y = (int32_t)(grid->top + tile / grid->columns) * RASTER_TILE_SIZE;
    return (raster_box){x, y, x + RASTER_TILE_SIZE - 1, y + RASTER_TILE_SIZE - 1};
}

static void set_kernel_params(const tile_layer *t)
{
    raster_fragment_params *params = &t->worker->quad_buffer.params;
    t->worker->quad_buffer.band = t->rect.box;
    params->tile_x = (uint64_t)t->tile.left;
    params->tile_y = (uint64_t)t->tile.top;
    params->layer = t->rect.layer;
    params->view = t->framebuffer->view_mask ? t->rect.layer : 0;
    for (const raster_target *target = t->first_target; target < t->end_target; target++) {
        uint8_t **address = target->slot == RASTER_DEPTH_SLOT     ? &params->depth
                            : target->slot == RASTER_STENCIL_SLOT ? &params->stencil
                                                                  : &params->colors[target->slot];
        *address = buffer_of(t, target);
    }
}

static void load_targets(tile_layer *t, raster_slots slots)
{
    slots &= ~t->resident;
    if (!slots)
        return;
    t->resident |= slots;
    for (const raster_target *target = t->first_target; target < t->end_target; target++) {
        if (has(slots & t->stored, target))
            raster_tile_load(target, t->rect, buffer_of(t, target));
        else if (has(slots, target))
            raster_tile_fill(target, t->band, target->clear, buffer_of(t, target));
    }
}

static void apply_clear(tile_layer *t, const raster_pending_clear *clear, raster_box box)
{
    if (t->rect.layer - clear->first_layer >= clear->layer_count)
        return;
    raster_quad_buffer_drain(&t->worker->quad_buffer);
    raster_slots slot = 1 << clear->target->slot;
    /* A clear of the whole band makes loading it needless. */
    if (!memcmp(&box, &t->band, sizeof box))
        t->resident |= slot;
    load_targets(t, slot);
    raster_tile_fill(clear->target, box, clear->texel, buffer_of(t, clear->target));
}

static void apply_clears_before(tile_layer *t, uint32_t chunk)
{
    const raster_pending_clear *clears = t->framebuffer->clears.data;
    const raster_box band = t->band;
    size_t next = t->next_clear;
    for (size_t count = t->framebuffer->clears.count; next < count && clears[next].next_chunk <= chunk;
         next++) {
        raster_box box = raster_box_intersect(clears[next].box, band);
        if (!raster_box_is_empty(box))
            apply_clear(t, &clears[next], box);
    }
    t->next_clear = (uint32_t)next;
}

static void prefetch_after(const raster_bin_entry *entry)
{
    const raster_bin_entry *next = entry->next;
    if (!next)
        return;
    if (next->next)
        prefetch(next->next->chunk, sizeof(raster_chunk));
    const raster_chunk *chunk = next->chunk;
    if (chunk->draw != entry->chunk->draw)
        raster_prefetch_draw_state(chunk->draw);
    prefetch(next, PREFETCHED_ENTRY_BYTES);
    for (uint32_t i = 0; i < MIN(next->count, RASTER_SMALL_GROUP); i++)
        __builtin_prefetch(&chunk->primitives[next->primitives[i]]);
}

static void switch_layer(raster_quad_buffer *buffer, uint32_t layer)
{
    if (buffer->params.layer == layer)
        return;
    raster_quad_buffer_drain(buffer);
    buffer->params.layer = layer;
}

static void draw_entries(tile_layer *t, const raster_bin_entry *entries)
{
    set_kernel_params(t);
    const watchdog_alarm *alarm = t->job->alarm;
    for (const raster_bin_entry *entry = entries; entry && !watchdog_says_stop(alarm); entry = entry->next) {
        const raster_chunk *chunk = entry->chunk;
        prefetch_after(entry);
        if (raster_framebuffer_merges_layers(t->framebuffer))
            switch_layer(&t->worker->quad_buffer, chunk->view);
        else if (chunk->view != t->rect.layer)
            continue;
        apply_clears_before(t, entry->number);
        load_targets(t, t->framebuffer->used);
        raster_quad_buffer_add(&t->worker->quad_buffer, chunk, entry);
    }
    apply_clears_before(t, UINT32_MAX);
    raster_quad_buffer_drain(&t->worker->quad_buffer);
}

static void store(tile_layer *t, const raster_target *target)
{
    if (has(t->resident, target) && has(t->framebuffer->written | ~t->stored, target))
        raster_tile_store(target, t->rect, buffer_of(t, target));
    else if (!has(t->stored, target) && t->job->mode != RASTER_FLUSH_CONTINUE)
        raster_tile_clear_image(target, target->image, t->rect);
    else
        return;
    t->stored |= 1 << target->slot;
}

static void resolve(const tile_layer *t, const raster_target *target)
{
    if (has(t->resident, target))
        raster_tile_resolve(target, t->rect, buffer_of(t, target));
    else
        raster_tile_clear_image(target, target->resolve, t->rect);
}

static void store_targets(tile_layer *t)
{
    bool ends = t->job->mode == RASTER_FLUSH_END_PASS;
    if (ends)
        load_targets(t, t->framebuffer->resolved & t->stored);
    for (const raster_target *target = t->first_target; target < t->end_target; target++) {
        if (target->store || !ends)
            store(t, target);
        if (target->resolve && ends)
            resolve(t, target);
    }
}

static const raster_bin_entry *merge_entries(const raster_tile_job *f, uint32_t tile)
{
    return raster_bins_merge(f->bins, f->bins_count, tile);
}

static uint32_t tile_at(const raster_tile_job *f, uint32_t index)
{
    return f->tiles ? f->tiles[index] : index;
}

static void merge_tile(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const raster_tile_job *f = context;
    uint32_t tile = tile_at(f, index);
    f->framebuffer->entries[tile] = merge_entries(f, tile);
}

/* Every band of a tile finds the same slots stored, so the one that has the area's top row notes them. */
static void render_band(const raster_tile_job *f, uint32_t item, unsigned worker)
{
    const raster_framebuffer *framebuffer = f->framebuffer;
    uint32_t tile = tile_at(f, item / f->bands), rows = RASTER_TILE_SIZE / f->bands;
    const raster_bin_entry *entries =
        f->bands > 1 && f->bins_count > 1 ? framebuffer->entries[tile] : merge_entries(f, tile);
    raster_box box = tile_box(&framebuffer->grid, tile), whole = raster_box_intersect(box, framebuffer->area);
    int32_t top = box.top + (int32_t)(item % f->bands * rows);
    raster_box band = {box.left, top, box.right, top + (int32_t)rows - 1};
    raster_box drawn = raster_box_intersect(whole, band);
    for (uint32_t layer = 0; !raster_box_is_empty(drawn) && layer < framebuffer->layer_count; layer++) {
        if (framebuffer->view_mask && !(framebuffer->view_mask >> layer & 1))
            continue;
        size_t index = (size_t)tile * framebuffer->layer_count + layer;
        tile_layer t = {.job = f,
                        .framebuffer = framebuffer,
                        .first_target = framebuffer->targets,
                        .end_target = framebuffer->targets + framebuffer->target_count,
                        .worker = f->workers[worker],
                        .tile = box,
                        .band = band,
                        .rect = {drawn, layer},
                        .stored = f->stored[index] | framebuffer->loaded};
        draw_entries(&t, entries);
        store_targets(&t);
        if (drawn.top == whole.top)
            framebuffer->stored[index] = t.stored;
    }
}

/* The pool only counts the bands. Storing a tile is much quicker for the thread that stored it last. */
static void render_next_band(void *context, uint32_t count_so_far, unsigned worker)
{
    (void)count_so_far;
    raster_tile_job *f = context;
    render_band(f, affinity_take(&f->bands_left, worker), worker);
}

static unsigned count_bands(const raster_batch *batch, const raster_framebuffer *framebuffer)
{
    unsigned threads = pool_width(batch->pool), bands = 1;
    bool may_cut = threads > 1 && batch->chunk_count && !framebuffer->needs_whole_tiles;
    while (may_cut && bands < MOST_BANDS && framebuffer->grid.count * bands < TASKS_PER_THREAD * threads)
        bands *= 2;
    return bands;
}

/* Whether a tile that has no triangles needs nothing done, as in a pass that only adds to a picture. */
static bool may_skip_empty_tiles(const raster_framebuffer *framebuffer, raster_flush_mode mode)
{
    bool ends = mode == RASTER_FLUSH_END_PASS, may_skip = !framebuffer->clears.count;
    for (const raster_target *target = framebuffer->targets;
         target < framebuffer->targets + framebuffer->target_count; target++)
        may_skip &=
            !(ends && target->resolve) && (has(framebuffer->loaded, target) || (ends && !target->store));
    return may_skip;
}

void raster_start_tiles(raster_tile_job *job, const raster_batch *batch, raster_framebuffer *framebuffer)
{
    raster_slots *before = framebuffer->stored;
    framebuffer->stored = framebuffer->spare_stored;
    job->stored = framebuffer->spare_stored = before;
    job->framebuffer = framebuffer;
    job->bands = count_bands(batch, framebuffer);
    job->bins_count = 0;
    for (unsigned i = 0; i < pool_size(batch->pool); i++) {
        job->bins[job->bins_count] = raster_binner_bins(batch->binners[i]);
        job->bins_count += job->bins[job->bins_count] != NULL;
    }
    uint32_t tile_count = framebuffer->grid.count;
    job->tiles = may_skip_empty_tiles(framebuffer, job->mode) ? framebuffer->listed_tiles : NULL;
    if (job->tiles)
        tile_count = raster_bins_list_occupied(job->bins, job->bins_count, framebuffer->listed_tiles);
    /* The bands of a tile share its list of entries. With one worker's bins there is nothing to merge. */
    if (job->bands > 1 && job->bins_count > 1)
        pool_run(batch->pool, tile_count, merge_tile, job);
    uint32_t count = tile_count * job->bands;
    affinity_deal(&job->bands_left, count, pool_size(batch->pool));
    pool_run_in_background(batch->pool, count, render_next_band, job);
}
