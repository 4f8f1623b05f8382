/* Finds a draw's scan kernel among the device's early-Z kernels, which all programs share. */
#include "raster/draw/scan_kernel.h"

#include "base/debug.h"

/* NULL for a draw that cannot have one. */
static raster_kernel *owner_of(const raster_draw_state *draw)
{
    if (!draw->makes_blocks || draw->sample_count > 1)
        return NULL;
    return draw->early_z_kernel ?: draw->fragment_kernel;
}

static bool is_hot(const raster_kernel *kernel)
{
    return kernel && kernel->code && jit_kernel_is_hot(kernel->code);
}

void raster_plan_scan_kernel(raster_variants *early_z_kernels, const raster_draw_state *draw)
{
    raster_kernel *owner = owner_of(draw);
    if (!owner || owner->scan_kernel)
        return;
    bool is_wanted_at_once = !owner->code && debug_has("blocks", NULL);
    if (!is_wanted_at_once && !is_hot(draw->early_z_kernel) && !is_hot(draw->fragment_kernel))
        return;
    raster_key key;
    raster_clear_key(&key);
    if (draw->early_z_kernel)
        key.depth = owner->source.key->depth;
    key.takes_boxes = true;
    raster_kernel *kernel = raster_variants_find(early_z_kernels, &key, NULL);
    if (kernel && !kernel->is_optional) {
        kernel->source.width = RASTER_STRIP_PIXELS;
        kernel->is_optional = true;
        kernel->is_compiled_only = !is_wanted_at_once;
    }
    owner->scan_kernel = kernel;
}

const raster_kernel *raster_use_scan_kernel(const raster_draw_state *draw)
{
    const raster_kernel *owner = owner_of(draw), *kernel = owner ? owner->scan_kernel : NULL;
    return kernel && kernel->code && jit_kernel_is_ready(kernel->code) ? kernel : NULL;
}
