/* A resolve is a render pass that draws nothing, between views that begin at the region's two corners. */
#include "raster/transfer/resolve.h"

static raster_view view_from(const raster_image *image, VkImageSubresourceLayers layers, VkOffset3D corner)
{
    VkImageSubresourceRange range = {.baseMipLevel = layers.mipLevel,
                                     .levelCount = 1,
                                     .baseArrayLayer = layers.baseArrayLayer + corner.z,
                                     .layerCount = layers.layerCount};
    raster_view view = raster_image_view(image, image->format, range, (VkComponentMapping){0});
    raster_level *level = &view.image.levels[0];
    level->offset += corner.y * level->row_pitch + corner.x * raster_format_get(image->format)->size;
    level->width -= corner.x;
    level->height -= corner.y;
    return view;
}

bool raster_resolve_image(raster_device *device, const raster_image *to, const raster_image *from,
                          const VkImageResolve *region, tw_error *error)
{
    raster_view source = view_from(from, region->srcSubresource, region->srcOffset);
    raster_view destination = view_from(to, region->dstSubresource, region->dstOffset);
    raster_pass pass = {
        .area.extent = {region->extent.width, region->extent.height},
        .colors = {{.view = &source,
                    .load = VK_ATTACHMENT_LOAD_OP_LOAD,
                    .resolve = &destination,
                    .resolve_mode = VK_RESOLVE_MODE_AVERAGE_BIT}},
        .layer_count = source.image.levels[0].slices,
    };
    return raster_begin_pass(device, &pass, error) && raster_end_pass(device, error);
}
