#include "raster/draw/block_variant.h"

#include <stdatomic.h>

#include "base/debug.h"
#include "passes/passes.h"

enum {
    HOT_BLOCKS = 1 << 13, /* half a million pixels */
    FEW_VERTICES = 6,     /* of a draw that may well be a quad over the whole target */
    /* In the units of pass_cost. Beside a large shader, the work that a twin saves does not show. */
    SMALL_SHADER = 64,
    LARGE_SHADER = 1200,
};

static bool costs_under(const raster_shader *shader, unsigned limit)
{
    if (!shader)
        return true;
    unsigned cost = 0;
    ir_foreach_nested (instr, ir_entry(shader->module)->root) {
        cost += pass_cost(instr);
        if (cost >= limit)
            return false;
    }
    return true;
}

static bool may_fill_large_target(const raster_draw_state *job, uint32_t vertex_count)
{
    raster_box box = job->bounds;
    return vertex_count <= FEW_VERTICES && raster_draws_triangles(job) &&
           (int64_t)(box.right - box.left + 1) * (box.bottom - box.top + 1) >=
               (int64_t)HOT_BLOCKS * RASTER_BLOCK_PIXELS;
}

/* A small shader is one long chain from the divide to the store, which a wider wave hides. */
static unsigned twin_width(const raster_kernel_source *source)
{
    if (!source->shader)
        return RASTER_BLOCK_PIXELS;
    return MIN(source->width * (costs_under(source->shader, SMALL_SHADER) ? 2 : 1), RASTER_BLOCK_PIXELS);
}

static bool is_due(const raster_kernel *kernel, const raster_draw_state *job, uint32_t vertex_count)
{
    return atomic_load_explicit(&kernel->blocks_met, memory_order_relaxed) >= HOT_BLOCKS ||
           (may_fill_large_target(job, vertex_count) && costs_under(kernel->source.shader, SMALL_SHADER)) ||
           (!kernel->entry && debug_has("blocks", NULL));
}

static raster_kernel *make_twin(raster_variants *variants, const raster_kernel *kernel)
{
    raster_key *key = arena_copy(&variants->arena, kernel->source.key, sizeof *key);
    raster_kernel *twin = arena_new(&variants->arena, raster_kernel);
    if (!key || !twin)
        return NULL;
    key->takes_blocks = true;
    *twin = (raster_kernel){
        .build = kernel->build, .source = kernel->source, .next = variants->kernels, .is_optional = true};
    twin->source.key = key;
    twin->source.width = twin_width(&kernel->source);
    return variants->kernels = twin;
}

raster_kernel *raster_plan_block_variant(raster_variants *variants, raster_kernel *kernel,
                                         const raster_draw_state *job, uint32_t vertex_count)
{
    if (!kernel || !job->makes_blocks)
        return NULL;
    if (!kernel->is_twin_decided && is_due(kernel, job, vertex_count)) {
        kernel->is_twin_decided = true;
        kernel->twin = costs_under(variants->shader, LARGE_SHADER) ? make_twin(variants, kernel) : NULL;
    }
    return kernel->twin;
}

const raster_kernel *raster_use_block_variant(raster_kernel *kernel, raster_blocks blocks)
{
    if (kernel->twin && kernel->twin->entry)
        return kernel->twin;
    /* The count stops, so that the workers soon only read its cache line. */
    if (atomic_load_explicit(&kernel->blocks_met, memory_order_relaxed) < HOT_BLOCKS)
        atomic_fetch_add_explicit(&kernel->blocks_met, __builtin_popcountll(blocks), memory_order_relaxed);
    return NULL;
}
