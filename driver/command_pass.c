/* Running render passes. Draws reach only a framebuffer's first layer, so the others are only ever cleared.
 */
#include "driver/command.h"

typedef struct driver_pass_instance {
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkRect2D area;
    const VkClearValue *clears;
} driver_pass_instance;

typedef struct attachment_clears {
    const VkClearAttachment *attachments;
    const VkClearRect *rectangles;
    uint32_t attachment_count, rectangle_count;
} attachment_clears;

static raster_attachment *attachment_in_slot(raster_pass *pass, unsigned slot)
{
    return slot == DRIVER_DEPTH_SLOT ? &pass->depth : &pass->colors[slot];
}

static const driver_attachment_use *current_use(const driver_executor *executor, unsigned slot)
{
    return &executor->pass->pass->subpasses[executor->subpass].slots[slot];
}

/* NULL for a slot that the subpass leaves empty. */
static const raster_view *current_view(const driver_executor *executor, unsigned slot)
{
    uint32_t index = current_use(executor, slot)->index;
    return index == VK_ATTACHMENT_UNUSED ? NULL : &executor->pass->framebuffer->attachments[index]->raster;
}

static bool begin_rasterizing(driver_executor *executor, const raster_pass *pass)
{
    executor->rasterizing = true;
    return raster_begin_pass(executor->device->raster, pass, executor->error);
}

static bool end_rasterizing(driver_executor *executor)
{
    executor->rasterizing = false;
    return raster_end_pass(executor->device->raster, executor->error);
}

/* A depth value shares its place in a VkClearValue with color.float32[0], where the rasterizer wants it. */
static bool clear_layers(driver_executor *executor, unsigned slot, VkClearRect where, VkClearValue value)
{
    const raster_view *view = current_view(executor, slot);
    for (uint32_t i = 0; view && i < where.layerCount; i++) {
        VkImageSubresourceRange range = {
            .levelCount = 1, .baseArrayLayer = where.baseArrayLayer + i, .layerCount = 1};
        raster_view layer =
            raster_image_view(&view->image, view->image.format, range, (VkComponentMapping){0});
        raster_pass pass = {.area = where.rect};
        *attachment_in_slot(&pass, slot) =
            (raster_attachment){&layer, VK_ATTACHMENT_LOAD_OP_CLEAR, true, value.color};
        if (!begin_rasterizing(executor, &pass) || !end_rasterizing(executor))
            return false;
    }
    return true;
}

/* vkCmdClearAttachments splits a subpass in parts. All but the first are `resumed`, and load what the one
 * before has stored. */
static bool begin_subpass(driver_executor *executor, bool resumed)
{
    const driver_pass_instance *instance = executor->pass;
    raster_pass pass = {.area = instance->area};
    for (unsigned slot = 0; slot < DRIVER_SLOT_COUNT; slot++) {
        const driver_attachment_use *use = current_use(executor, slot);
        raster_attachment *attachment = attachment_in_slot(&pass, slot);
        attachment->view = current_view(executor, slot);
        attachment->load = resumed ? VK_ATTACHMENT_LOAD_OP_LOAD : use->load;
        attachment->store = use->store || executor->primary->clears_attachments;
        if (attachment->load != VK_ATTACHMENT_LOAD_OP_CLEAR)
            continue;
        VkClearValue value = instance->clears[use->index];
        attachment->clear = value.color;
        if (!clear_layers(executor, slot,
                          (VkClearRect){instance->area, 1, instance->framebuffer->layer_count - 1}, value))
            return false;
    }
    return begin_rasterizing(executor, &pass);
}

static bool run_begin_pass(driver_executor *executor, const void *arguments)
{
    executor->pass = arguments;
    executor->subpass = 0;
    return begin_subpass(executor, false);
}

void driver_CmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                               VkSubpassContents contents)
{
    const VkClearValue *clears = driver_keep(commands, info->pClearValues,
                                             info->pClearValues ? info->clearValueCount : 0, sizeof *clears);
    DRIVER_RECORD(commands, run_begin_pass,
                  (driver_pass_instance){info->renderPass, info->framebuffer, info->renderArea, clears});
}

static bool run_next_subpass(driver_executor *executor, const void *arguments)
{
    executor->subpass++;
    return end_rasterizing(executor) && begin_subpass(executor, false);
}

void driver_CmdNextSubpass(VkCommandBuffer commands, VkSubpassContents contents)
{
    driver_record(commands, run_next_subpass, NULL, 0);
}

static bool run_end_pass(driver_executor *executor, const void *arguments)
{
    return end_rasterizing(executor);
}

void driver_CmdEndRenderPass(VkCommandBuffer commands)
{
    driver_record(commands, run_end_pass, NULL, 0);
}

static bool run_clear_attachments(driver_executor *executor, const void *arguments)
{
    const attachment_clears *clears = arguments;
    if (!end_rasterizing(executor))
        return false;
    for (uint32_t i = 0; i < clears->attachment_count; i++) {
        const VkClearAttachment *clear = &clears->attachments[i];
        if (clear->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT)
            continue;
        unsigned slot =
            clear->aspectMask & VK_IMAGE_ASPECT_COLOR_BIT ? clear->colorAttachment : DRIVER_DEPTH_SLOT;
        for (uint32_t j = 0; slot < DRIVER_SLOT_COUNT && j < clears->rectangle_count; j++) {
            if (!clear_layers(executor, slot, clears->rectangles[j], clear->clearValue))
                return false;
        }
    }
    return begin_subpass(executor, true);
}

void driver_CmdClearAttachments(VkCommandBuffer commands, uint32_t attachment_count,
                                const VkClearAttachment *attachments, uint32_t rectangle_count,
                                const VkClearRect *rectangles)
{
    commands->clears_attachments = true;
    attachment_clears clears = {driver_keep(commands, attachments, attachment_count, sizeof *attachments),
                                driver_keep(commands, rectangles, rectangle_count, sizeof *rectangles),
                                attachment_count, rectangle_count};
    DRIVER_RECORD(commands, run_clear_attachments, clears);
}
