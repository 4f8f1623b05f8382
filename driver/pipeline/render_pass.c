/* Creates render passes and framebuffers. A Vulkan 1.0 create info is first translated to
 * VkRenderPassCreateInfo2. Only the sanitizer heeds image layouts and subpass dependencies, because an image
 * has only one layout and each subpass finishes before the next begins. */
#include "driver/pipeline/render_pass.h"

#include "base/arena.h"

/* Returns the first unsupported thing in the pass, or NULL. */
static const char *find_unsupported(const VkRenderPassCreateInfo2 *info)
{
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        if (info->pSubpasses[i].colorAttachmentCount > RASTER_MAX_COLOR_TARGETS)
            return "subpasses with more than maxColorAttachments";
        if (info->pSubpasses[i].viewMask >> RASTER_MAX_VIEWS)
            return "views past maxMultiviewViewCount";
    }
    return NULL;
}

/* `references` may be NULL. */
static uint32_t index_at(const VkAttachmentReference2 *references, unsigned i)
{
    return references ? references[i].attachment : VK_ATTACHMENT_UNUSED;
}

static driver_slot describe_slot(const VkSubpassDescription2 *subpass, unsigned slot)
{
    if (slot < subpass->colorAttachmentCount)
        return (driver_slot){index_at(subpass->pColorAttachments, slot),
                             index_at(subpass->pResolveAttachments, slot), VK_RESOLVE_MODE_AVERAGE_BIT};
    driver_slot result = {VK_ATTACHMENT_UNUSED, VK_ATTACHMENT_UNUSED, VK_RESOLVE_MODE_NONE};
    if (slot < RASTER_DEPTH_SLOT)
        return result;
    result.drawn = index_at(subpass->pDepthStencilAttachment, 0);
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        driver_find_in_chain(subpass->pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (resolve) {
        result.resolved = index_at(resolve->pDepthStencilResolveAttachment, 0);
        result.resolve_mode =
            slot == RASTER_DEPTH_SLOT ? resolve->depthResolveMode : resolve->stencilResolveMode;
    }
    return result;
}

static void note_use(VkRenderPass pass, uint32_t subpass, uint32_t index)
{
    if (index == VK_ATTACHMENT_UNUSED)
        return;
    driver_attachment *attachment = &pass->attachments[index];
    attachment->last_subpass = subpass;
    for (uint32_t views = MAX(pass->subpasses[subpass].view_mask, 1); views; views &= views - 1) {
        uint32_t *first = &attachment->first_subpass[__builtin_ctz(views)];
        *first = MIN(*first, subpass);
    }
}

static bool may_write(const VkRenderPassCreateInfo2 *info, const driver_subpass *subpass, uint32_t index)
{
    if (index == VK_ATTACHMENT_UNUSED)
        return false;
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        if (subpass->slots[slot].drawn == index || subpass->slots[slot].resolved == index)
            return true;
    }
    return info->pAttachments[index].flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT;
}

static void describe_subpass(VkRenderPass pass, const VkRenderPassCreateInfo2 *info, uint32_t number)
{
    const VkSubpassDescription2 *description = &info->pSubpasses[number];
    driver_subpass *subpass = &pass->subpasses[number];
    subpass->view_mask = description->viewMask;
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        subpass->slots[slot] = describe_slot(description, slot);
        note_use(pass, number, subpass->slots[slot].drawn);
        note_use(pass, number, subpass->slots[slot].resolved);
    }
    for (uint32_t i = 0; i < description->inputAttachmentCount; i++) {
        uint32_t index = description->pInputAttachments[i].attachment;
        note_use(pass, number, index);
        subpass->has_feedback_loop |= may_write(info, subpass, index);
    }
}

VkResult driver_CreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                  const VkAllocationCallbacks *callbacks, VkRenderPass *out)
{
    const char *unsupported = find_unsupported(info);
    if (unsupported)
        return driver_refuse(device, unsupported);
    VkRenderPass pass = driver_new(device, callbacks,
                                   sizeof *pass + info->subpassCount * sizeof(driver_subpass) +
                                       info->attachmentCount * sizeof(driver_attachment));
    if (!pass)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    pass->attachment_count = info->attachmentCount;
    pass->attachments = (driver_attachment *)(pass->subpasses + info->subpassCount);
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VkAttachmentDescription2 *a = &info->pAttachments[i];
        pass->attachments[i] =
            (driver_attachment){.ops = {{a->loadOp, a->storeOp}, {a->stencilLoadOp, a->stencilStoreOp}},
                                .starts_undefined = a->initialLayout == VK_IMAGE_LAYOUT_UNDEFINED};
        for (unsigned view = 0; view < RASTER_MAX_VIEWS; view++)
            pass->attachments[i].first_subpass[view] = UINT32_MAX;
    }
    for (uint32_t i = 0; i < info->subpassCount; i++)
        describe_subpass(pass, info, i);
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        pass->has_dependency_before |= info->pDependencies[i].srcSubpass == VK_SUBPASS_EXTERNAL;
        pass->has_dependency_after |= info->pDependencies[i].dstSubpass == VK_SUBPASS_EXTERNAL;
    }
    *out = pass;
    return VK_SUCCESS;
}

/* A null `old` gives a null result. Returns false if memory runs out. */
static bool translate_references(arena *a, const VkAttachmentReference *old, uint32_t count,
                                 const VkAttachmentReference2 **out)
{
    VkAttachmentReference2 *references = old ? arena_array(a, VkAttachmentReference2, count) : NULL;
    for (uint32_t i = 0; references && i < count; i++)
        references[i].attachment = old[i].attachment;
    *out = references;
    return references || !old;
}

static bool translate_subpass(arena *a, const VkSubpassDescription *old, VkSubpassDescription2 *out)
{
    uint32_t inputs = out->inputAttachmentCount = old->inputAttachmentCount;
    uint32_t colors = out->colorAttachmentCount = old->colorAttachmentCount;
    return translate_references(a, old->pInputAttachments, inputs, &out->pInputAttachments) &&
           translate_references(a, old->pColorAttachments, colors, &out->pColorAttachments) &&
           translate_references(a, old->pResolveAttachments, colors, &out->pResolveAttachments) &&
           translate_references(a, old->pDepthStencilAttachment, 1, &out->pDepthStencilAttachment);
}

/* Translates only the fields that driver_CreateRenderPass2 reads. */
static bool translate_pass(arena *a, const VkRenderPassCreateInfo *old, VkRenderPassCreateInfo2 *out)
{
    VkAttachmentDescription2 *attachments = arena_array(a, VkAttachmentDescription2, old->attachmentCount);
    VkSubpassDescription2 *subpasses = arena_array(a, VkSubpassDescription2, old->subpassCount);
    VkSubpassDependency2 *dependencies = arena_array(a, VkSubpassDependency2, old->dependencyCount);
    if (!attachments || !subpasses || !dependencies)
        return false;
    for (uint32_t i = 0; i < old->dependencyCount; i++)
        dependencies[i] = (VkSubpassDependency2){.srcSubpass = old->pDependencies[i].srcSubpass,
                                                 .dstSubpass = old->pDependencies[i].dstSubpass};
    for (uint32_t i = 0; i < old->attachmentCount; i++) {
        const VkAttachmentDescription *each = &old->pAttachments[i];
        attachments[i] = (VkAttachmentDescription2){.flags = each->flags,
                                                    .loadOp = each->loadOp,
                                                    .storeOp = each->storeOp,
                                                    .stencilLoadOp = each->stencilLoadOp,
                                                    .stencilStoreOp = each->stencilStoreOp,
                                                    .initialLayout = each->initialLayout};
    }
    const VkRenderPassMultiviewCreateInfo *multiview =
        driver_find_in_chain(old->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; i < old->subpassCount; i++) {
        subpasses[i].viewMask = multiview && multiview->subpassCount ? multiview->pViewMasks[i] : 0;
        if (!translate_subpass(a, &old->pSubpasses[i], &subpasses[i]))
            return false;
    }
    *out = (VkRenderPassCreateInfo2){.attachmentCount = old->attachmentCount,
                                     .pAttachments = attachments,
                                     .subpassCount = old->subpassCount,
                                     .pSubpasses = subpasses,
                                     .dependencyCount = old->dependencyCount,
                                     .pDependencies = dependencies};
    return true;
}

VkResult driver_CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkRenderPass *out)
{
    arena a = {0};
    VkRenderPassCreateInfo2 newer;
    VkResult result = translate_pass(&a, info, &newer)
                          ? driver_CreateRenderPass2(device, &newer, callbacks, out)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    arena_free(&a);
    return result;
}

void driver_DestroyRenderPass(VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, pass);
}

void driver_GetRenderAreaGranularity(VkDevice device, VkRenderPass pass, VkExtent2D *out)
{
    *out = (VkExtent2D){1, 1};
}

void driver_GetRenderingAreaGranularity(VkDevice device, const VkRenderingAreaInfo *info, VkExtent2D *out)
{
    driver_GetRenderAreaGranularity(device, VK_NULL_HANDLE, out);
}

VkResult driver_CreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                  const VkAllocationCallbacks *callbacks, VkFramebuffer *out)
{
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    VkFramebuffer framebuffer =
        driver_new(device, callbacks, sizeof *framebuffer + count * sizeof(VkImageView));
    if (!framebuffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    framebuffer->layer_count = info->layers;
    for (uint32_t i = 0; i < count; i++)
        framebuffer->attachments[i] = info->pAttachments[i];
    *out = framebuffer;
    return VK_SUCCESS;
}

void driver_DestroyFramebuffer(VkDevice device, VkFramebuffer framebuffer,
                               const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, framebuffer);
}
