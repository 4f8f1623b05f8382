/* Compute dispatches. A direct dispatch is recorded as an indirect one whose workgroup counts are stored in
 * the command buffer, so one handler runs both. */
#include "driver/cmd/command.h"

typedef struct dispatch {
    const VkDispatchIndirectCommand *counts;
    uint32_t base[3];
} dispatch;

static bool run_dispatch(driver_executor *executor, const void *arguments)
{
    if (executor->skips_rendering)
        return true;
    const dispatch *command = arguments;
    driver_bind_point *point = &executor->bound.points[VK_PIPELINE_BIND_POINT_COMPUTE];
    if (executor->rasterizing || !(point->program || point->shaders.stages[IR_STAGE_COMPUTE]))
        return error_set(executor->error, "a dispatch lacks a compute pipeline, or is inside a render pass");
    if (!driver_prepare_bind_point(executor, point))
        return false;
    raster_check_fetch(executor->device->check, "vkCmdDispatchIndirect", RASTER_COMPUTE_WORK,
                       raster_area_of_bytes(command->counts, sizeof *command->counts));
    raster_dispatch work = {.program = point->program,
                            .invocations_run = executor->counters.statistics[RASTER_COMPUTE_INVOCATIONS],
                            .label = driver_label(executor),
                            .descriptors = executor->descriptors.data,
                            .push_constants = executor->bound.push_constants,
                            .counts = {command->counts->x, command->counts->y, command->counts->z}};
    memcpy(work.base, command->base, sizeof work.base);
    return raster_add_dispatch(executor->device->raster, &work, executor->error);
}

void driver_CmdDispatchBase(VkCommandBuffer commands, uint32_t base_x, uint32_t base_y, uint32_t base_z,
                            uint32_t x, uint32_t y, uint32_t z)
{
    VkDispatchIndirectCommand counts = {x, y, z};
    DRIVER_RECORD_AHEAD(
        commands, run_dispatch,
        (dispatch){driver_command_copy(commands, &counts, 1, sizeof counts), {base_x, base_y, base_z}});
}

void driver_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    driver_CmdDispatchBase(commands, 0, 0, 0, x, y, z);
}

/* Earlier work may write the counts. */
void driver_CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    DRIVER_RECORD(commands, run_dispatch, (dispatch){.counts = (const void *)(buffer->address + offset)});
}
