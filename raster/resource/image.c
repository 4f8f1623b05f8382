/* Where each level and slice of an image lies in its memory. */
#include "raster/resource/image.h"

#include <assert.h>

enum {
    CACHE_LINE = 64,
    /* When this divides the row pitch, all the rows of a tile fall in at most 8 of an L1 cache's 64 sets. */
    ALIASING_PITCH = 512,
};

/* Puts a level after the image's last. */
static bool add_level(raster_image *image, uint32_t width, uint32_t height, uint64_t slices, bool pads_rows)
{
    const raster_format *description = raster_format_get(image->format);
    assert(description);
    uint64_t row_pitch = (uint64_t)width * description->size;
    if (pads_rows && height > 1 && row_pitch % ALIASING_PITCH == 0)
        row_pitch += CACHE_LINE;

    uint64_t offset = align_up(image->size - RASTER_IMAGE_SLACK, CACHE_LINE), slice_pitch, size;
    if (image->level_count == RASTER_MAX_LEVELS || __builtin_mul_overflow(row_pitch, height, &slice_pitch) ||
        __builtin_mul_overflow(slice_pitch, slices, &size) || size > RASTER_MAX_IMAGE_BYTES - offset)
        return false;
    image->levels[image->level_count++] = (raster_level){.offset = offset,
                                                         .row_pitch = row_pitch,
                                                         .width = width,
                                                         .height = height,
                                                         .slice_pitch = slice_pitch,
                                                         .slices = slices};
    image->size = offset + size + RASTER_IMAGE_SLACK;
    return true;
}

static bool add_levels(raster_image *image, VkFormat format, const VkImageCreateInfo *info, bool pads_rows)
{
    *image = (raster_image){.memory = image->memory, .size = RASTER_IMAGE_SLACK, .format = format};
    VkExtent3D extent = info->extent;
    for (uint32_t level = 0; level < info->mipLevels; level++) {
        if (!add_level(image, MAX(extent.width >> level, 1), MAX(extent.height >> level, 1),
                       (uint64_t)MAX(extent.depth >> level, 1) * info->arrayLayers, pads_rows))
            return false;
    }
    if (info->samples <= VK_SAMPLE_COUNT_1_BIT)
        return true;
    image->samples_log2 = (uint32_t)__builtin_ctz(info->samples);
    image->sample_pitch = align_up(image->size - RASTER_IMAGE_SLACK, CACHE_LINE);
    image->size = (size_t)image->sample_pitch * raster_image_samples(image) + RASTER_IMAGE_SLACK;
    return image->size - RASTER_IMAGE_SLACK <= RASTER_MAX_IMAGE_BYTES;
}

bool raster_image_lay_out(raster_image *image, VkFormat format, const VkImageCreateInfo *info)
{
    return (info->tiling != VK_IMAGE_TILING_LINEAR && add_levels(image, format, info, true)) ||
           add_levels(image, format, info, false);
}

bool raster_image_lay_out_blocks(raster_image *image, VkFormat format, const raster_image *whole,
                                 uint32_t side)
{
    *image = (raster_image){.memory = image->memory, .size = RASTER_IMAGE_SLACK, .format = format};
    for (const raster_level *l = whole->levels; l < whole->levels + whole->level_count; l++) {
        if (!add_level(image, (l->width + side - 1) / side, (l->height + side - 1) / side, l->slices, false))
            return false;
    }
    return true;
}

raster_view raster_image_view(const raster_image *image, VkFormat format, VkImageSubresourceRange range,
                              VkComponentMapping components)
{
    raster_view view = {
        .image = {.memory = image->memory,
                  .size = image->size,
                  .format = format,
                  .sample_pitch = image->sample_pitch,
                  .samples_log2 = image->samples_log2,
                  .level_count = MIN(range.levelCount, image->level_count - range.baseMipLevel)},
        .swizzle = {components.r, components.g, components.b, components.a},
    };
    for (uint32_t i = 0; i < view.image.level_count; i++) {
        raster_level *level = &view.image.levels[i];
        *level = image->levels[range.baseMipLevel + i];
        level->offset += range.baseArrayLayer * level->slice_pitch;
        level->slices = MIN(range.layerCount, level->slices - range.baseArrayLayer);
    }
    for (unsigned i = 0; i < COUNT_OF(view.swizzle); i++) {
        if (view.swizzle[i] == VK_COMPONENT_SWIZZLE_IDENTITY)
            view.swizzle[i] = VK_COMPONENT_SWIZZLE_R + i;
    }
    return view;
}

raster_view raster_buffer_view(uint8_t *memory, size_t size, VkFormat format)
{
    /* A read that is out of range goes to the first texel, and nothing is ever written there. */
    static const uint8_t no_texel[RASTER_IMAGE_SLACK];
    size_t texel_size = raster_format_get(format)->size;
    uint32_t width = MIN(size, RASTER_MAX_IMAGE_BYTES) / texel_size;
    raster_image row = {.memory = width ? memory : (uint8_t *)no_texel,
                        .size = width * texel_size,
                        .format = format,
                        .level_count = 1,
                        .levels = {{.width = width, .height = 1, .slices = 1}}};
    return raster_image_view(&row, format, (VkImageSubresourceRange){.levelCount = 1, .layerCount = 1},
                             (VkComponentMapping){0});
}
