/* Dynamic rendering, and the commands that work inside any render pass. Each vkCmdBeginRendering becomes one
 * pass of the rasterizer. */
#include "driver/cmd/pass.h"

#include "driver/cmd/barrier.h"

static VkImageAspectFlags aspect_of(unsigned slot)
{
    if (slot < RASTER_MAX_COLOR_TARGETS)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return slot == RASTER_DEPTH_SLOT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_STENCIL_BIT;
}

static const raster_view *plane_for(unsigned slot, VkImageView view)
{
    return view ? driver_view_plane(view, aspect_of(slot)) : NULL;
}

/* The rasterizer takes a depth clear value in float32[0], which is where the VkClearValue union already has
 * it. A stencil value has to be moved. */
static VkClearColorValue value_for(unsigned slot, VkClearValue value)
{
    return slot == RASTER_STENCIL_SLOT ? (VkClearColorValue){.uint32 = {value.depthStencil.stencil}}
                                       : value.color;
}

void driver_attach(VkDevice device, raster_pass *pass, unsigned slot, const driver_attachment_use *target)
{
    const raster_view *plane = plane_for(slot, target->view);
    pass->slots[slot] = (raster_attachment){
        .view = plane,
        /* Under LOAD_OP_NONE, pixels that no draw touches must keep their values, so it is treated as a
         * load. */
        .load = target->load == VK_ATTACHMENT_LOAD_OP_NONE_EXT ? VK_ATTACHMENT_LOAD_OP_LOAD : target->load,
        .store = target->store == VK_ATTACHMENT_STORE_OP_STORE,
        .discards_before = target->load == VK_ATTACHMENT_LOAD_OP_DONT_CARE ||
                           (target->load == VK_ATTACHMENT_LOAD_OP_LOAD && target->starts_undefined),
        .discards_after = target->store == VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .clear = value_for(slot, target->clear),
        .resolve = plane && target->resolve_mode ? plane_for(slot, target->resolve) : NULL,
        .resolve_mode = target->resolve_mode,
    };
    /* A buffer may alias a linear image. */
    if ((plane && target->view->is_linear) || (pass->slots[slot].resolve && target->resolve->is_linear))
        pass->may_end_late = false;
    /* Garbage is a bright purple, and as a depth or a stencil value it is none that a program would clear to.
     */
    if (target->load == VK_ATTACHMENT_LOAD_OP_DONT_CARE &&
        device->instance->physical.profile.uninitialised == IR_UNINITIALISED_GARBAGE) {
        pass->slots[slot].load = VK_ATTACHMENT_LOAD_OP_CLEAR;
        pass->slots[slot].clear = (VkClearColorValue){.float32 = {0.7f, 0.1f, 0.9f, 0.6f}};
    }
}

VkRect2D driver_render_area(const void *chain, VkRect2D area)
{
    const VkDeviceGroupRenderPassBeginInfo *group =
        driver_find_in_chain(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
    return group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : area;
}

bool driver_begin_rasterizing(driver_executor *executor, const raster_pass *pass)
{
    if (!raster_finish_dispatches(executor->device->raster, executor->error))
        return false;
    executor->rasterizing = true;
    executor->draw_state.raster.remaps_outputs = false;
    executor->view_mask = pass->view_mask;
    return raster_begin_pass(executor->device->raster, pass, executor->error);
}

bool driver_end_rasterizing(driver_executor *executor)
{
    executor->rasterizing = executor->has_pending_draws = false;
    executor->view_mask = 0;
    return raster_end_pass(executor->device->raster, executor->error);
}

static const VkRenderingAttachmentInfo *attachment_in(const VkRenderingInfo *info, unsigned slot)
{
    if (slot < RASTER_MAX_COLOR_TARGETS)
        return slot < info->colorAttachmentCount ? &info->pColorAttachments[slot] : NULL;
    return slot == RASTER_DEPTH_SLOT ? info->pDepthAttachment : info->pStencilAttachment;
}

static bool run_begin_rendering(driver_executor *executor, const void *arguments)
{
    return driver_begin_rasterizing(executor, arguments);
}

/* Suspending is implemented as ending the pass with every attachment stored and none resolved. Resuming
 * begins a new pass that loads every attachment. */
void driver_CmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info)
{
    bool suspends = info->flags & VK_RENDERING_SUSPENDING_BIT,
         resumes = info->flags & VK_RENDERING_RESUMING_BIT;
    raster_pass pass = {.area = driver_render_area(info->pNext, info->renderArea),
                        .view_mask = info->viewMask,
                        .layer_count = info->layerCount,
                        .may_end_late = true};
    for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
        const VkRenderingAttachmentInfo *attachment = attachment_in(info, slot);
        if (!attachment)
            continue;
        driver_attachment_use target = {
            .view = attachment->imageView,
            .resolve = attachment->resolveImageView,
            .resolve_mode = suspends ? VK_RESOLVE_MODE_NONE : attachment->resolveMode,
            .load = resumes ? VK_ATTACHMENT_LOAD_OP_LOAD : attachment->loadOp,
            .store = suspends ? VK_ATTACHMENT_STORE_OP_STORE : attachment->storeOp,
            .clear = attachment->clearValue,
        };
        driver_attach(commands->device, &pass, slot, &target);
    }
    if (resumes)
        driver_record_checked_barrier(commands, RASTER_FULL_BARRIER);
    DRIVER_RECORD_AHEAD(commands, run_begin_rendering, pass);
}

typedef struct output_locations {
    uint32_t by_slot[RASTER_MAX_COLOR_TARGETS];
} output_locations;

static bool run_set_locations(driver_executor *executor, const void *arguments)
{
    driver_draw_state *state = &executor->draw_state;
    memcpy(state->raster.output_locations, arguments, sizeof(output_locations));
    state->raster.remaps_outputs = true;
    state->is_repeat = false;
    return true;
}

/* A pipeline's own mapping must match this one, and so is not read. */
void driver_CmdSetRenderingAttachmentLocations(VkCommandBuffer commands,
                                               const VkRenderingAttachmentLocationInfo *info)
{
    output_locations locations;
    for (uint32_t slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        bool is_given = info->pColorAttachmentLocations && slot < info->colorAttachmentCount;
        locations.by_slot[slot] = is_given ? info->pColorAttachmentLocations[slot] : slot;
    }
    DRIVER_RECORD_AHEAD(commands, run_set_locations, locations);
}

/* A shader reads an input attachment through its descriptor, whatever its index. */
void driver_CmdSetRenderingInputAttachmentIndices(VkCommandBuffer commands,
                                                  const VkRenderingInputAttachmentIndexInfo *info)
{
}

static bool run_end_rendering(driver_executor *executor, const void *arguments)
{
    bool ok = driver_end_rasterizing(executor);
    if (executor->ends_with_barrier)
        raster_check_barrier(executor->device->check, RASTER_FULL_BARRIER);
    executor->ends_with_barrier = false;
    return ok;
}

void driver_CmdEndRendering(VkCommandBuffer commands)
{
    driver_record_ahead(commands, run_end_rendering, NULL, 0);
}

bool driver_flush_draws(driver_executor *executor)
{
    return !executor->rasterizing || raster_flush_pass(executor->device->raster, executor->error);
}

typedef struct attachment_clear {
    unsigned slot;
    VkClearColorValue value;
    VkClearRect where;
} attachment_clear;

static bool run_clear_attachment(driver_executor *executor, const void *arguments)
{
    if (executor->skips_rendering)
        return true;
    const attachment_clear *clear = arguments;
    if (!executor->rasterizing)
        return error_set(executor->error, "an attachment is cleared outside a render pass");
    return driver_begin_timed_work(executor) && raster_add_clear(executor->device->raster, clear->slot,
                                                                 clear->value, clear->where, executor->error);
}

static bool clears_slot(const VkClearAttachment *clear, unsigned slot)
{
    return clear->aspectMask & aspect_of(slot) &&
           (slot >= RASTER_MAX_COLOR_TARGETS || slot == clear->colorAttachment);
}

void driver_CmdClearAttachments(VkCommandBuffer commands, uint32_t count, const VkClearAttachment *clears,
                                uint32_t rectangle_count, const VkClearRect *rectangles)
{
    for (const VkClearAttachment *clear = clears; clear < clears + count; clear++) {
        for (unsigned slot = 0; slot < RASTER_SLOT_COUNT; slot++) {
            for (uint32_t i = 0; i < rectangle_count && clears_slot(clear, slot); i++)
                DRIVER_RECORD_AHEAD(
                    commands, run_clear_attachment,
                    (attachment_clear){slot, value_for(slot, clear->clearValue), rectangles[i]});
        }
    }
}
