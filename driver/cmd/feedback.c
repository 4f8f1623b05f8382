/* The commands of VK_EXT_transform_feedback that bind its buffers, and turn it on and off. A counter holds
 * the bytes that have been written, from the start of the bound range. */
#include "driver/cmd/command.h"

typedef struct feedback_bind {
    uint32_t binding;
    driver_span span;
} feedback_bind;

static bool run_bind(driver_executor *executor, const void *arguments)
{
    const feedback_bind *bind = arguments;
    executor->bound.feedback_buffers[bind->binding] = bind->span;
    return true;
}

static bool can_bind(VkCommandBuffer commands, uint32_t first, uint32_t count)
{
    if ((uint64_t)first + count > IR_MAX_FEEDBACK_BUFFERS)
        driver_refuse_command(commands, "buffers past maxTransformFeedbackBuffers");
    return commands->result == VK_SUCCESS;
}

void driver_CmdBindTransformFeedbackBuffersEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                               const VkBuffer *buffers, const VkDeviceSize *offsets,
                                               const VkDeviceSize *sizes)
{
    for (uint32_t i = 0; i < count && can_bind(commands, first, count); i++)
        DRIVER_RECORD(commands, run_bind,
                      (feedback_bind){first + i, driver_buffer_span(buffers[i], offsets[i],
                                                                    sizes ? sizes[i] : VK_WHOLE_SIZE)});
}

typedef struct feedback_counters {
    uint32_t *addresses[IR_MAX_FEEDBACK_BUFFERS]; /* NULL for none */
} feedback_counters;

static void record_with_counters(VkCommandBuffer commands, driver_command_handler *run, uint32_t first,
                                 uint32_t count, const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    feedback_counters counters = {0};
    for (uint32_t i = 0; buffers && i < count && can_bind(commands, first, count); i++) {
        if (buffers[i])
            counters.addresses[first + i] = (uint32_t *)(buffers[i]->address + (offsets ? offsets[i] : 0));
    }
    DRIVER_RECORD(commands, run, counters);
}

static bool run_begin(driver_executor *executor, const void *arguments)
{
    const feedback_counters *counters = arguments;
    for (size_t i = 0; i < IR_MAX_FEEDBACK_BUFFERS; i++) {
        driver_span span = executor->bound.feedback_buffers[i];
        raster_check_define(executor->device->check, raster_area_of_bytes(span.address, span.size));
        executor->feedback[i] = (raster_feedback_buffer){
            span.address, span.size, counters->addresses[i] ? *counters->addresses[i] : 0};
    }
    executor->has_feedback = true;
    return true;
}

void driver_CmdBeginTransformFeedbackEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                         const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    record_with_counters(commands, run_begin, first, count, buffers, offsets);
}

static bool run_end(driver_executor *executor, const void *arguments)
{
    const feedback_counters *counters = arguments;
    executor->has_feedback = false;
    if (executor->rasterizing && !raster_finish_feedback(executor->device->raster, executor->error))
        return false;
    for (size_t i = 0; i < IR_MAX_FEEDBACK_BUFFERS; i++) {
        if (counters->addresses[i])
            *counters->addresses[i] = (uint32_t)executor->feedback[i].offset;
    }
    return true;
}

void driver_CmdEndTransformFeedbackEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                       const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    record_with_counters(commands, run_end, first, count, buffers, offsets);
}
