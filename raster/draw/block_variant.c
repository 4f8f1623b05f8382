/* Decides when a kernel gets its block variant, from a count of the blocks that it has drawn and the size
 * of its shader. */
#include "raster/draw/block_variant.h"

#include <stdatomic.h>

#include "base/debug.h"
#include "passes/passes.h"

enum {
    HOT_BLOCKS = 1 << 13, /* half a million pixels */
    FEW_VERTICES = 6,     /* of a draw that may well be a quad over the whole target */
    /* In the units of pass_cost. Beside a large shader, the work that a variant saves is negligible. */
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

static bool may_fill_large_target(const raster_draw_state *draw, uint32_t vertex_count)
{
    raster_box box = draw->bounds;
    return vertex_count <= FEW_VERTICES && raster_draws_triangles(draw) &&
           (int64_t)(box.right - box.left + 1) * (box.bottom - box.top + 1) >=
               (int64_t)HOT_BLOCKS * RASTER_BLOCK_PIXELS;
}

/* A small shader is one long chain of dependent instructions, from the perspective divide to the store. A
 * wave twice as wide gives the CPU two chains to overlap. */
static unsigned variant_width(const raster_kernel_source *source)
{
    if (!source->shader)
        return RASTER_BLOCK_PIXELS;
    return MIN(source->width * (costs_under(source->shader, SMALL_SHADER) ? 2 : 1), RASTER_BLOCK_PIXELS);
}

static bool is_worthwhile(const raster_kernel *kernel, const raster_draw_state *draw, uint32_t vertex_count)
{
    return atomic_load_explicit(&kernel->blocks_drawn, memory_order_relaxed) >= HOT_BLOCKS ||
           (may_fill_large_target(draw, vertex_count) && costs_under(kernel->source.shader, SMALL_SHADER)) ||
           (!kernel->entry && debug_has("blocks", NULL));
}

static raster_kernel *make_variant(raster_variants *variants, const raster_kernel *kernel)
{
    raster_key *key = arena_copy(&variants->arena, kernel->source.key, sizeof *key);
    raster_kernel *block_variant = arena_new(&variants->arena, raster_kernel);
    if (!key || !block_variant)
        return NULL;
    key->takes_blocks = true;
    *block_variant = (raster_kernel){
        .build = kernel->build, .source = kernel->source, .next = variants->kernels, .is_optional = true};
    block_variant->source.key = key;
    block_variant->source.width = variant_width(&kernel->source);
    return variants->kernels = block_variant;
}

void raster_plan_block_variant(raster_variants *variants, raster_kernel *kernel,
                               const raster_draw_state *draw, uint32_t vertex_count)
{
    if (!kernel || !draw->makes_blocks || kernel->is_block_variant_decided ||
        !is_worthwhile(kernel, draw, vertex_count))
        return;
    kernel->is_block_variant_decided = true;
    kernel->block_variant =
        costs_under(variants->shader, LARGE_SHADER) ? make_variant(variants, kernel) : NULL;
}

const raster_kernel *raster_use_block_variant(raster_kernel *kernel, raster_blocks blocks)
{
    if (kernel->block_variant && kernel->block_variant->entry)
        return kernel->block_variant;
    /* Stop counting at the threshold, so that the workers do not go on fighting over the cache line. */
    if (atomic_load_explicit(&kernel->blocks_drawn, memory_order_relaxed) < HOT_BLOCKS)
        atomic_fetch_add_explicit(&kernel->blocks_drawn, __builtin_popcountll(blocks), memory_order_relaxed);
    return NULL;
}
