/* Creating render passes and framebuffers. */
#include "driver/render_pass.h"

#include "driver/physical_device.h"

/* The first thing in the pass that cannot be done, or NULL. */
static const char *find_unsupported(const VkRenderPassCreateInfo *info)
{
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        if (info->pAttachments[i].samples != VK_SAMPLE_COUNT_1_BIT)
            return "multisampled attachments";
        if (!driver_format_properties(info->pAttachments[i].format).optimalTilingFeatures)
            return "attachments with stencil or in a format without the attachment feature";
    }
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        if (info->pSubpasses[i].inputAttachmentCount)
            return "input attachments";
        if (info->pSubpasses[i].colorAttachmentCount > RASTER_MAX_COLOR_TARGETS)
            return "subpasses with more than maxColorAttachments";
    }
    const VkRenderPassMultiviewCreateInfo *multiview =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    return multiview && multiview->subpassCount && multiview->pViewMasks[0] ? "multiview passes" : NULL;
}

static uint32_t attachment_in_slot(const VkSubpassDescription *subpass, unsigned slot)
{
    if (slot == DRIVER_DEPTH_SLOT && subpass->pDepthStencilAttachment)
        return subpass->pDepthStencilAttachment->attachment;
    return slot < subpass->colorAttachmentCount ? subpass->pColorAttachments[slot].attachment
                                                : VK_ATTACHMENT_UNUSED;
}

/* Whether any of the subpasses from `first` up to `end` uses the attachment. */
static bool is_used(const VkRenderPassCreateInfo *info, uint32_t attachment, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        for (unsigned slot = 0; slot < DRIVER_SLOT_COUNT; slot++) {
            if (attachment_in_slot(&info->pSubpasses[i], slot) == attachment)
                return true;
        }
    }
    return false;
}

static driver_attachment_use describe_use(const VkRenderPassCreateInfo *info, uint32_t subpass, unsigned slot)
{
    uint32_t index = attachment_in_slot(&info->pSubpasses[subpass], slot);
    if (index == VK_ATTACHMENT_UNUSED)
        return (driver_attachment_use){.index = index};
    const VkAttachmentDescription *attachment = &info->pAttachments[index];
    return (driver_attachment_use){
        .index = index,
        .load = is_used(info, index, 0, subpass) ? VK_ATTACHMENT_LOAD_OP_LOAD : attachment->loadOp,
        .store = is_used(info, index, subpass + 1, info->subpassCount) ||
                 attachment->storeOp == VK_ATTACHMENT_STORE_OP_STORE,
    };
}

VkResult driver_CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkRenderPass *out)
{
    const char *unsupported = find_unsupported(info);
    if (unsupported)
        return driver_refuse(device, unsupported);
    VkRenderPass pass =
        driver_new(device, callbacks, sizeof *pass + info->subpassCount * sizeof(driver_subpass));
    if (!pass)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    pass->subpass_count = info->subpassCount;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        for (unsigned slot = 0; slot < DRIVER_SLOT_COUNT; slot++)
            pass->subpasses[i].slots[slot] = describe_use(info, i, slot);
    }
    *out = pass;
    return VK_SUCCESS;
}

void driver_DestroyRenderPass(VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, pass);
}

void driver_GetRenderAreaGranularity(VkDevice device, VkRenderPass pass, VkExtent2D *out)
{
    *out = (VkExtent2D){1, 1};
}

VkResult driver_CreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                  const VkAllocationCallbacks *callbacks, VkFramebuffer *out)
{
    if (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)
        return driver_refuse(device, "imageless framebuffers");
    VkFramebuffer framebuffer =
        driver_new(device, callbacks, sizeof *framebuffer + info->attachmentCount * sizeof(VkImageView));
    if (!framebuffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    framebuffer->layer_count = info->layers;
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        framebuffer->attachments[i] = info->pAttachments[i];
    *out = framebuffer;
    return VK_SUCCESS;
}

void driver_DestroyFramebuffer(VkDevice device, VkFramebuffer framebuffer,
                               const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, framebuffer);
}
