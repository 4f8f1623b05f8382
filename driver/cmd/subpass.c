/* Runs a render pass object, with one pass of the rasterizer for each subpass. An attachment's load op
 * applies in the first subpass that uses the attachment, and its store op in the last. In between, the
 * attachment is stored and loaded again. */
#include "driver/cmd/pass.h"

typedef struct driver_pass_instance {
    VkRenderPass pass;
    VkRect2D area;
    uint32_t layer_count, clear_count;
    const VkImageView *views;
    const VkClearValue *clears;
} driver_pass_instance;

static VkClearValue clear_value(const driver_pass_instance *instance, uint32_t index)
{
    return index < instance->clear_count ? instance->clears[index] : (VkClearValue){0};
}

/* Returns a mask of the attachment's views that the current subpass is the first to use. */
static uint32_t new_views(const driver_executor *executor, const driver_attachment *attachment)
{
    uint32_t views = 0;
    for (unsigned view = 0; view < RASTER_MAX_VIEWS; view++)
        views |= (uint32_t)(attachment->first_subpass[view] == executor->subpass) << view;
    return views;
}

static raster_pass empty_pass(const driver_pass_instance *instance, uint32_t view_mask)
{
    return (raster_pass){.area = instance->area,
                         .view_mask = view_mask,
                         .layer_count = instance->layer_count,
                         .may_end_late = true};
}

static driver_attachment_use target_in(const driver_executor *executor, const driver_subpass *subpass,
                                       unsigned slot)
{
    const driver_pass_instance *instance = executor->pass;
    driver_slot use = subpass->slots[slot];
    const driver_attachment *attachment = &instance->pass->attachments[use.drawn];
    bool is_stencil = slot == RASTER_STENCIL_SLOT;
    bool is_new = new_views(executor, attachment) == MAX(subpass->view_mask, 1);
    return (driver_attachment_use){
        .view = instance->views[use.drawn],
        .resolve = use.resolved == VK_ATTACHMENT_UNUSED ? NULL : instance->views[use.resolved],
        .resolve_mode = use.resolve_mode,
        .load = is_new ? attachment->ops[is_stencil].load : VK_ATTACHMENT_LOAD_OP_LOAD,
        .store = attachment->last_subpass > executor->subpass ? VK_ATTACHMENT_STORE_OP_STORE
                                                              : attachment->ops[is_stencil].store,
        .starts_undefined = is_new && !is_stencil && attachment->starts_undefined,
        .clear = clear_value(instance, use.drawn),
    };
}

/* Returns whether the pass overwrites the plane's whole render area, by a clear or a resolve, before anything
 * can read it. */
static bool replaces(const raster_pass *pass, const raster_view *plane, bool has_feedback_loop)
{
    for (const raster_attachment *each = pass->slots; each < pass->slots + RASTER_SLOT_COUNT; each++) {
        if ((each->resolve == plane && !has_feedback_loop) ||
            (each->view == plane && each->load == VK_ATTACHMENT_LOAD_OP_CLEAR))
            return true;
    }
    return false;
}

/* Carries out a clear load op that the subpass's own `pass` cannot, in a separate pass beforehand. That is
 * needed for an attachment that is new in only some of the subpass's views, and for a plane that the subpass
 * neither draws to nor resolves to, such as an input attachment. */
static bool clear_ahead(driver_executor *executor, const raster_pass *pass, uint32_t index)
{
    static const unsigned slots[] = {0, RASTER_DEPTH_SLOT, RASTER_STENCIL_SLOT};
    const driver_pass_instance *instance = executor->pass;
    const driver_attachment *attachment = &instance->pass->attachments[index];
    uint32_t views = new_views(executor, attachment);
    bool has_feedback_loop = instance->pass->subpasses[executor->subpass].has_feedback_loop;
    for (size_t i = 0; views && i < COUNT_OF(slots); i++) {
        unsigned slot = slots[i];
        if (attachment->ops[slot == RASTER_STENCIL_SLOT].load != VK_ATTACHMENT_LOAD_OP_CLEAR)
            continue;
        raster_pass clear = empty_pass(instance, pass->view_mask ? views : 0);
        driver_attach(executor->device, &clear, slot,
                      &(driver_attachment_use){.view = instance->views[index],
                                               .load = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                               .store = VK_ATTACHMENT_STORE_OP_STORE,
                                               .clear = clear_value(instance, index)});
        if (!clear.slots[slot].view || replaces(pass, clear.slots[slot].view, has_feedback_loop))
            continue;
        if (!driver_begin_rasterizing(executor, &clear) || !driver_end_rasterizing(executor))
            return false;
        raster_check_barrier(executor->device->check, RASTER_FULL_BARRIER);
    }
    return true;
}

static bool begin_subpass(driver_executor *executor)
{
    const driver_pass_instance *instance = executor->pass;
    const driver_subpass *subpass = &instance->pass->subpasses[executor->subpass];
    raster_pass pass = empty_pass(instance, subpass->view_mask);
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        if (!driver_subpass_has(subpass, slot))
            continue;
        driver_attachment_use target = target_in(executor, subpass, slot);
        driver_attach(executor->device, &pass, slot, &target);
    }
    for (uint32_t i = 0; i < instance->pass->attachment_count; i++) {
        if (!clear_ahead(executor, &pass, i))
            return false;
    }
    /* Input attachments are read from memory, so in a feedback loop the clears must reach memory before the
     * first draw. */
    return driver_begin_rasterizing(executor, &pass) &&
           (!subpass->has_feedback_loop || driver_flush_draws(executor));
}

static bool run_begin_pass(driver_executor *executor, const void *arguments)
{
    executor->pass = arguments;
    executor->subpass = 0;
    executor->ends_with_barrier = executor->pass->pass->has_dependency_after;
    if (executor->pass->pass->has_dependency_before)
        raster_check_barrier(executor->device->check, RASTER_FULL_BARRIER);
    return begin_subpass(executor);
}

void driver_CmdBeginRenderPass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                                const VkSubpassBeginInfo *subpass)
{
    const VkRenderPassAttachmentBeginInfo *imageless =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    uint32_t clear_count =
        info->pClearValues ? MIN(info->clearValueCount, info->renderPass->attachment_count) : 0;
    driver_pass_instance instance = {
        .pass = info->renderPass,
        .area = driver_render_area(info->pNext, info->renderArea),
        .layer_count = info->framebuffer->layer_count,
        .clear_count = clear_count,
        .clears = driver_command_copy(commands, info->pClearValues, clear_count, sizeof(VkClearValue)),
        .views = info->framebuffer->attachments,
    };
    if (imageless && imageless->attachmentCount)
        instance.views = driver_command_copy(commands, imageless->pAttachments, imageless->attachmentCount,
                                             sizeof(VkImageView));
    DRIVER_RECORD_AHEAD(commands, run_begin_pass, instance);
}

void driver_CmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                               VkSubpassContents contents)
{
    driver_CmdBeginRenderPass2(commands, info, NULL);
}

static bool run_next_subpass(driver_executor *executor, const void *arguments)
{
    executor->subpass++;
    bool ok = driver_end_rasterizing(executor);
    raster_check_barrier(executor->device->check, RASTER_FULL_BARRIER);
    return ok && begin_subpass(executor);
}

void driver_CmdNextSubpass2(VkCommandBuffer commands, const VkSubpassBeginInfo *begin,
                            const VkSubpassEndInfo *end)
{
    driver_record_ahead(commands, run_next_subpass, NULL, 0);
}

void driver_CmdNextSubpass(VkCommandBuffer commands, VkSubpassContents contents)
{
    driver_CmdNextSubpass2(commands, NULL, NULL);
}

void driver_CmdEndRenderPass2(VkCommandBuffer commands, const VkSubpassEndInfo *end)
{
    driver_CmdEndRendering(commands);
}

void driver_CmdEndRenderPass(VkCommandBuffer commands)
{
    driver_CmdEndRenderPass2(commands, NULL);
}
