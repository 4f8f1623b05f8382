/* Decides when a kernel gets its block variant, from a count of the blocks that it has drawn and the size
 * of its shader. */
#include "raster/draw/block_variant.h"

#include <stdatomic.h>

#include "base/debug.h"

enum {
    HOT_BLOCKS = 1 << 13, /* half a million pixels */
    /* In the units of pass_cost. Beside a large shader, the work that a variant saves is negligible. */
    SMALL_SHADER = 64,
    LARGE_SHADER = 3000,
    WIDE_REGISTERS = 4,
};

static bool costs_under(const raster_shader *shader, unsigned limit)
{
    return !shader || shader->cost < limit;
}

/* A shader is mostly long chains of dependent instructions, and a wave twice as wide gives the CPU twice as
 * many to overlap. A block has no padding, and its variant is compiled only for much work, so it can afford
 * that. */
static unsigned variant_width(const raster_kernel_source *source, unsigned register_lanes)
{
    if (!source->shader)
        return RASTER_BLOCK_PIXELS;
    bool is_small = costs_under(source->shader, SMALL_SHADER);
    unsigned width = is_small ? 2 * source->width : WIDE_REGISTERS * register_lanes;
    return MIN(MAX(width, source->width), RASTER_BLOCK_PIXELS);
}

/* The early-Z kernel has no shader. It tests only a quad at a time, which is very slow to interpret. */
static bool is_wanted_at_once(const raster_kernel *kernel)
{
    return !kernel->source.shader || (!kernel->code && debug_has("blocks", NULL));
}

static bool is_worth_compiling(const raster_kernel *kernel)
{
    return atomic_load_explicit(&kernel->blocks_drawn, memory_order_relaxed) >= HOT_BLOCKS && kernel->code &&
           jit_kernel_is_hot(kernel->code);
}

static raster_kernel *make_variant(const raster_kernel *kernel, unsigned register_lanes)
{
    raster_variants *variants = kernel->variants;
    raster_key *key = arena_copy(&variants->arena, kernel->source.key, sizeof *key);
    raster_kernel *block_variant = arena_new(&variants->arena, raster_kernel);
    if (!key || !block_variant)
        return NULL;
    key->takes_blocks = true;
    *block_variant = (raster_kernel){.source = kernel->source,
                                     .variants = variants,
                                     .next = variants->kernels,
                                     .is_optional = true,
                                     .is_compiled_only = !is_wanted_at_once(kernel)};
    block_variant->source.key = key;
    block_variant->source.width = variant_width(&kernel->source, register_lanes);
    return variants->kernels = block_variant;
}

void raster_plan_block_variant(raster_kernel *kernel, const raster_draw_state *draw, unsigned register_lanes)
{
    if (!kernel || !draw->makes_blocks || kernel->is_block_variant_decided ||
        !(is_wanted_at_once(kernel) || is_worth_compiling(kernel)))
        return;
    kernel->is_block_variant_decided = true;
    kernel->block_variant =
        costs_under(kernel->source.shader, LARGE_SHADER) ? make_variant(kernel, register_lanes) : NULL;
}

const raster_kernel *raster_use_block_variant(raster_kernel *kernel, raster_blocks blocks)
{
    const raster_kernel *variant = kernel->block_variant;
    if (variant && variant->code && jit_kernel_is_ready(variant->code))
        return variant;
    /* Stop counting at the threshold, so that the workers do not go on fighting over the cache line. */
    if (atomic_load_explicit(&kernel->blocks_drawn, memory_order_relaxed) < HOT_BLOCKS)
        atomic_fetch_add_explicit(&kernel->blocks_drawn, __builtin_popcountll(blocks), memory_order_relaxed);
    return NULL;
}
