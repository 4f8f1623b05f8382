/* Render passes and their framebuffers. The attachments are the target, any depth besides it, any resolve
 * target, and any more targets.
 */
#include "client/render/internal.h"

enum {
    MAX_ATTACHMENTS = 3 + SCENE_MAX_MORE_TARGETS
};

/* Only the target is stored. */
static VkAttachmentDescription attachment(VkFormat format, VkSampleCountFlagBits samples,
                                          VkAttachmentLoadOp load, VkImageLayout final)
{
    bool is_target = final == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    return (VkAttachmentDescription){.format = format,
                                     .samples = samples,
                                     .loadOp = load,
                                     .storeOp = is_target ? VK_ATTACHMENT_STORE_OP_STORE
                                                          : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final};
}

/* What one pass has written, the next may sample or overwrite. */
static VkSubpassDependency dependency(uint32_t from, uint32_t to)
{
    VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    return (VkSubpassDependency){.srcSubpass = from,
                                 .dstSubpass = to,
                                 .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 .srcAccessMask = writes,
                                 .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT |
                                                  VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                                  VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT};
}

bool renderer_create_pass(renderer *r, render_pass *pass, tw_error *error)
{
    bool resolves = pass->samples != VK_SAMPLE_COUNT_1_BIT, has_color = render_pass_has_color(pass);
    bool has_depth = pass->source->has_depth && has_color;
    VkFormat format = renderer_format(r->device, pass->source->target->format);
    VkImageLayout resting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentReference resolve = {1 + has_depth, color.layout};

    VkAttachmentDescription attachments[MAX_ATTACHMENTS];
    attachments[color.attachment] =
        attachment(format, pass->samples, VK_ATTACHMENT_LOAD_OP_CLEAR, resolves ? color.layout : resting);
    attachments[depth.attachment] =
        attachment(r->device->depth_format, pass->samples, VK_ATTACHMENT_LOAD_OP_CLEAR, depth.layout);
    attachments[resolve.attachment] =
        attachment(format, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_DONT_CARE, resting);

    VkAttachmentReference colors[1 + SCENE_MAX_MORE_TARGETS] = {color};
    uint32_t count = 1 + has_depth + resolves;
    for (uint32_t i = 0; i < pass->source->more_target_count; i++) {
        colors[1 + i] = (VkAttachmentReference){count, color.layout};
        attachments[count++] = attachment(renderer_format(r->device, pass->source->more_targets[i]->format),
                                          pass->samples, VK_ATTACHMENT_LOAD_OP_DONT_CARE, resting);
    }

    VkSubpassDescription subpass = {.colorAttachmentCount = 1 + pass->source->more_target_count,
                                    .pColorAttachments = colors,
                                    .pResolveAttachments = resolves ? &resolve : NULL,
                                    .pDepthStencilAttachment = has_depth ? &depth : NULL};
    if (!has_color) {
        depth.attachment = 0;
        subpass = (VkSubpassDescription){.pDepthStencilAttachment = &depth};
    }
    VkSubpassDependency dependencies[] = {dependency(VK_SUBPASS_EXTERNAL, 0),
                                          dependency(0, VK_SUBPASS_EXTERNAL)};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    return device_check(r->device, vkCreateRenderPass(r->device->handle, &info, NULL, &pass->handle),
                        "create a render pass", error);
}

static bool create_attachment(renderer *r, const render_pass *pass, VkFormat format, VkImageUsageFlags usage,
                              device_image *image, tw_error *error)
{
    const device_image *target = renderer_image(r, pass->source->target, 0);
    *image = (device_image){.format = format,
                            .width = target->width,
                            .height = target->height,
                            .levels = 1,
                            .samples = pass->samples,
                            .usage = usage};
    return device_create_image(r->device, image, error);
}

static bool create_framebuffer(renderer *r, render_pass *pass, uint32_t parity, tw_error *error)
{
    const device_image *target = renderer_image(r, pass->source->target, parity);
    if (!device_create_target_view(r->device, target, pass->source->face, &pass->targets[parity], error))
        return false;
    VkImageView views[MAX_ATTACHMENTS] = {pass->multisampled.view ?: pass->targets[parity]};
    uint32_t count = 1;
    if (pass->depth.view)
        views[count++] = pass->depth.view;
    if (pass->multisampled.view)
        views[count++] = pass->targets[parity];
    for (uint32_t i = 0; i < pass->source->more_target_count; i++)
        views[count++] = renderer_image(r, pass->source->more_targets[i], parity)->view;
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pass->handle,
                                    .attachmentCount = count,
                                    .pAttachments = views,
                                    .width = target->width,
                                    .height = target->height,
                                    .layers = 1};
    return device_check(r->device,
                        vkCreateFramebuffer(r->device->handle, &info, NULL, &pass->framebuffers[parity]),
                        "create a framebuffer", error);
}

bool renderer_create_framebuffers(renderer *r, render_pass *pass, tw_error *error)
{
    bool ok = true;
    if (pass->samples != VK_SAMPLE_COUNT_1_BIT)
        ok = create_attachment(r, pass, renderer_format(r->device, pass->source->target->format),
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, &pass->multisampled, error);
    if (ok && pass->source->has_depth && render_pass_has_color(pass))
        ok = create_attachment(r, pass, r->device->depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                               &pass->depth, error);
    for (uint32_t parity = 0; ok && parity < r->parity_count; parity++)
        ok = create_framebuffer(r, pass, parity, error);
    return ok;
}

void renderer_destroy_framebuffers(renderer *r, render_pass *pass)
{
    for (uint32_t parity = 0; parity < PARITIES; parity++) {
        vkDestroyFramebuffer(r->device->handle, pass->framebuffers[parity], NULL);
        vkDestroyImageView(r->device->handle, pass->targets[parity], NULL);
        pass->framebuffers[parity] = VK_NULL_HANDLE;
        pass->targets[parity] = VK_NULL_HANDLE;
    }
    device_destroy_image(r->device, &pass->multisampled);
    device_destroy_image(r->device, &pass->depth);
}
