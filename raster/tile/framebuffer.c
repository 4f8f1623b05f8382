/* Lays a pass's attachments out one after another in a worker's tile memory, and covers the render area
 * with tiles. */
#include "raster/tile/framebuffer.h"

static void fit_inside(raster_framebuffer *framebuffer, const raster_image *image)
{
    const raster_level *level = &image->levels[0];
    framebuffer->area = raster_box_intersect(
        framebuffer->area, raster_box_of((VkRect2D){.extent = {level->width, level->height}}));
    framebuffer->layer_count = MIN(framebuffer->layer_count, level->slices);
}

static bool add_resolve(raster_framebuffer *framebuffer, raster_target *target,
                        const raster_attachment *attachment, raster_variants *resolve_kernels)
{
    target->resolve = &attachment->resolve->image;
    framebuffer->resolved |= 1 << target->slot;
    fit_inside(framebuffer, target->resolve);

    VkFormat format = target->image->format;
    VkResolveModeFlagBits mode = attachment->resolve_mode;
    if (mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT || target->samples == 1 ||
        (mode == VK_RESOLVE_MODE_AVERAGE_BIT && raster_format_is_integer(raster_format_get(format))))
        return true;
    raster_key key;
    raster_clear_key(&key);
    key.resolve = (raster_resolve_key){format, mode, target->samples};
    target->resolve_kernel = raster_variants_find(resolve_kernels, &key, NULL);
    return target->resolve_kernel;
}

/* An attachment whose contents are undefined is cleared to zero, so that no picture depends on what a worker
 * drew before. */
static bool add_target(raster_framebuffer *framebuffer, const raster_attachment *attachment, unsigned slot,
                       raster_variants *resolve_kernels)
{
    const raster_image *image = &attachment->view->image;
    raster_target *target = &framebuffer->targets[framebuffer->target_count];
    *target = (raster_target){
        .image = image,
        .slot = slot,
        .texel_size = raster_format_get(image->format)->size,
        .samples = raster_image_samples(image),
        .offset = framebuffer->target_count ? target[-1].offset + raster_tile_size(&target[-1]) : 0,
        .store = attachment->store,
    };
    framebuffer->target_count++;
    framebuffer->loaded |= (attachment->load == VK_ATTACHMENT_LOAD_OP_LOAD) << slot;
    fit_inside(framebuffer, image);
    if (attachment->resolve && !add_resolve(framebuffer, target, attachment, resolve_kernels))
        return false;
    return attachment->load != VK_ATTACHMENT_LOAD_OP_CLEAR ||
           raster_encode_texel(image->format, attachment->clear, target->clear);
}

static raster_tile_grid grid_of(raster_box area)
{
    if (raster_box_is_empty(area))
        return (raster_tile_grid){0};
    uint32_t left = area.left / RASTER_TILE_SIZE, top = area.top / RASTER_TILE_SIZE;
    uint32_t columns = area.right / RASTER_TILE_SIZE - left + 1;
    return (raster_tile_grid){left, top, columns, columns * (area.bottom / RASTER_TILE_SIZE - top + 1)};
}

bool raster_framebuffer_init(raster_framebuffer *framebuffer, arena *a, const raster_pass *pass,
                             raster_variants *resolve_kernels)
{
    framebuffer->area = raster_box_of(pass->area);
    framebuffer->view_mask = pass->view_mask;
    framebuffer->layer_count = pass->view_mask ? bit_width(pass->view_mask) : MAX(pass->layer_count, 1);
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        if (pass->slots[slot].view && !add_target(framebuffer, &pass->slots[slot], slot, resolve_kernels))
            return false;
    }
    if (raster_framebuffer_merges_layers(framebuffer))
        framebuffer->layer_count = 1;
    framebuffer->grid = grid_of(framebuffer->area);
    size_t count = (size_t)framebuffer->grid.count * framebuffer->layer_count;
    framebuffer->stored = arena_array(a, raster_slots, count);
    framebuffer->spare_stored = arena_array(a, raster_slots, count);
    framebuffer->entries = arena_alloc_raw(a, framebuffer->grid.count + 1, sizeof(void *));
    framebuffer->listed_tiles = arena_alloc_raw(a, framebuffer->grid.count + 1, sizeof(uint32_t));
    return framebuffer->stored && framebuffer->spare_stored && framebuffer->entries &&
           framebuffer->listed_tiles;
}

static const raster_target *find_target(const raster_framebuffer *framebuffer, unsigned slot)
{
    for (unsigned i = 0; i < framebuffer->target_count; i++) {
        if (framebuffer->targets[i].slot == slot)
            return &framebuffer->targets[i];
    }
    return NULL;
}

/* Encoding a texel costs more than a small clear, and the rectangles of one command share their value. */
static bool encode_clear(const raster_framebuffer *framebuffer, raster_pending_clear *clear)
{
    size_t count = framebuffer->clears.count;
    const raster_pending_clear *last = count ? &framebuffer->clears.data[count - 1] : NULL;
    if (!last || last->target != clear->target ||
        memcmp(last->value.uint32, clear->value.uint32, sizeof clear->value.uint32) != 0)
        return raster_encode_texel(clear->target->image->format, clear->value, clear->texel);
    memcpy(clear->texel, last->texel, sizeof clear->texel);
    return true;
}

bool raster_framebuffer_add_clear(raster_framebuffer *framebuffer, arena *a, unsigned slot,
                                  VkClearColorValue value, VkClearRect where, uint32_t next_chunk)
{
    raster_pending_clear clear = {
        .target = find_target(framebuffer, slot),
        .box = raster_box_intersect(raster_box_of(where.rect), framebuffer->area),
        .first_layer = where.baseArrayLayer,
        .layer_count = framebuffer->view_mask ? framebuffer->layer_count : where.layerCount,
        .next_chunk = next_chunk,
        .value = value,
    };
    if (!clear.target)
        return true;
    framebuffer->used |= 1 << slot;
    framebuffer->written |= 1 << slot;
    return encode_clear(framebuffer, &clear) && array_push(a, &framebuffer->clears, clear);
}
