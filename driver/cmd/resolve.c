/* MSAA resolves outside a render pass, recorded as one command for each region. */
#include "raster/transfer/resolve.h"
#include "driver/cmd/command.h"

typedef struct image_resolve {
    VkImage to, from;
    VkImageResolve region;
} image_resolve;

static bool run_resolve(driver_executor *executor, const void *arguments)
{
    const image_resolve *resolve = arguments;
    const VkImageResolve *r = &resolve->region;
    if (executor->device->check)
        raster_check_transfer(
            executor->device->check, "vkCmdResolveImage",
            raster_area_of_texels(&resolve->to->raster, r->dstSubresource, r->dstOffset, r->extent),
            raster_area_of_texels(&resolve->from->raster, r->srcSubresource, r->srcOffset, r->extent));
    return raster_resolve_image(executor->device->raster, &resolve->to->raster, &resolve->from->raster,
                                &resolve->region, executor->error);
}

void driver_CmdResolveImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                            VkImageLayout to_layout, uint32_t count, const VkImageResolve *regions)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD(commands, run_resolve, (image_resolve){to, from, regions[i]});
}

void driver_CmdResolveImage2(VkCommandBuffer commands, const VkResolveImageInfo2 *info)
{
    for (const VkImageResolve2 *each = info->pRegions; each < info->pRegions + info->regionCount; each++) {
        VkImageResolve region = {each->srcSubresource, each->srcOffset, each->dstSubresource, each->dstOffset,
                                 each->extent};
        DRIVER_RECORD(commands, run_resolve, (image_resolve){info->dstImage, info->srcImage, region});
    }
}
