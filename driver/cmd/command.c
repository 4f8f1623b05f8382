/* Command pools, and the life of a command buffer from allocation to execution. A command buffer is a linked
 * list in an arena, so resetting it frees all of its commands at once. */
#include "driver/cmd/command.h"

#include <stdalign.h>

#include "driver/resource/compressed.h"

struct VkCommandPool_T {
    VkAllocationCallbacks allocator;
    LIST_HEAD(, VkCommandBuffer_T) buffers;
};

typedef struct driver_command {
    STAILQ_ENTRY(driver_command) link;
    driver_command_handler *run;
    bool runs_ahead;
    alignas(max_align_t) unsigned char arguments[];
} driver_command;

void *driver_command_alloc(VkCommandBuffer commands, size_t size)
{
    if (commands->result != VK_SUCCESS)
        return NULL;
    void *memory = arena_alloc_raw(&commands->memory, 1, size);
    if (!memory)
        commands->result = driver_fail(commands->device->instance, VK_ERROR_OUT_OF_HOST_MEMORY,
                                       "out of host memory for a command buffer");
    return memory;
}

static void *record(VkCommandBuffer commands, driver_command_handler *run, bool runs_ahead,
                    const void *arguments, size_t size)
{
    driver_command *command = driver_command_alloc(commands, sizeof *command + size);
    if (!command)
        return NULL;
    command->run = run;
    command->runs_ahead = runs_ahead;
    if (size)
        memcpy(command->arguments, arguments, size);
    STAILQ_INSERT_TAIL(&commands->list, command, link);
    return command->arguments;
}

void *driver_record(VkCommandBuffer commands, driver_command_handler *run, const void *arguments, size_t size)
{
    return record(commands, run, /*runs_ahead=*/false, arguments, size);
}

void *driver_record_ahead(VkCommandBuffer commands, driver_command_handler *run, const void *arguments,
                          size_t size)
{
    return record(commands, run, /*runs_ahead=*/true, arguments, size);
}

const void *driver_command_copy(VkCommandBuffer commands, const void *items, size_t count, size_t item_size)
{
    void *copy = count ? driver_command_alloc(commands, count * item_size) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

void driver_refuse_command(VkCommandBuffer commands, const char *what)
{
    if (commands->result == VK_SUCCESS)
        commands->result = driver_refuse(commands->device, what);
}

static bool finish_earlier_work(const driver_executor *executor)
{
    return raster_finish_earlier_pass(executor->device->raster, executor->error) &&
           raster_finish_dispatches(executor->device->raster, executor->error);
}

/* Runs a primary or a secondary command buffer, whose handle `arguments` points to. */
static bool run_buffer(driver_executor *executor, const void *arguments)
{
    VkCommandBuffer commands = *(const VkCommandBuffer *)arguments;
    if (commands->result != VK_SUCCESS)
        return error_set(executor->error,
                         "a command buffer was submitted although vkEndCommandBuffer had failed");
    const watchdog_alarm *alarm = raster_device_alarm(executor->device->raster);
    for (driver_command *each = STAILQ_FIRST(&commands->list); each; each = STAILQ_NEXT(each, link)) {
        if ((!each->runs_ahead && !finish_earlier_work(executor)) || !each->run(executor, each->arguments) ||
            !watchdog_check(alarm, executor->error))
            return false;
        driver_decode_written_views(executor->device);
        if (!executor->ended_queries.count || executor->rasterizing)
            continue;
        if (!finish_earlier_work(executor))
            return false;
        driver_publish_queries(executor);
    }
    return true;
}

bool driver_execute(VkDevice device, VkCommandBuffer commands, tw_error *error)
{
    driver_executor executor = {.device = device, .error = error};
    raster_check_follow_host(device->check);
    raster_begin_commands(device->raster);
    bool done = run_buffer(&executor, &commands) && finish_earlier_work(&executor);
    if (executor.rasterizing || !done)
        raster_abandon_pass(device->raster);
    raster_end_commands(device->raster);
    raster_check_publish(device->check);
    arena_free(&executor.scratch);
    return done;
}

void driver_CmdExecuteCommands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries)
{
    for (uint32_t i = 0; i < count; i++)
        DRIVER_RECORD_AHEAD(commands, run_buffer, secondaries[i]);
}

VkResult driver_ResetCommandBuffer(VkCommandBuffer commands, VkCommandBufferResetFlags flags)
{
    if (flags & VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT)
        arena_free(&commands->memory);
    else
        arena_reset(&commands->memory);
    STAILQ_INIT(&commands->list);
    memset(commands->pushed, 0, sizeof commands->pushed);
    commands->bind_count = 0;
    commands->result = VK_SUCCESS;
    return VK_SUCCESS;
}

VkResult driver_BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    return driver_ResetCommandBuffer(commands, 0);
}

VkResult driver_EndCommandBuffer(VkCommandBuffer commands)
{
    return commands->result;
}

void driver_FreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                               const VkCommandBuffer *buffers)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!buffers[i])
            continue;
        LIST_REMOVE(buffers[i], link);
        arena_free(&buffers[i]->memory);
        driver_delete(device, &pool->allocator, buffers[i]);
    }
}

VkResult driver_AllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *out)
{
    VkCommandPool pool = info->commandPool;
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        VkCommandBuffer commands = driver_new(device, &pool->allocator, sizeof *commands);
        if (!commands) {
            driver_FreeCommandBuffers(device, pool, i, out);
            memset(out, 0, info->commandBufferCount * sizeof *out);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        *commands = (struct VkCommandBuffer_T){.loader = {ICD_LOADER_MAGIC}, .device = device};
        LIST_INSERT_HEAD(&pool->buffers, commands, link);
        out[i] = commands;
    }
    return VK_SUCCESS;
}

VkResult driver_CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *callbacks, VkCommandPool *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        (*out)->allocator = driver_choose_allocator(callbacks, &device->allocator);
    return driver_created(*out);
}

void driver_DestroyCommandPool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *callbacks)
{
    while (pool && !LIST_EMPTY(&pool->buffers))
        driver_FreeCommandBuffers(device, pool, 1, &(VkCommandBuffer){LIST_FIRST(&pool->buffers)});
    driver_delete(device, callbacks, pool);
}

VkResult driver_ResetCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags)
{
    bool release = flags & VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT;
    for (VkCommandBuffer each = LIST_FIRST(&pool->buffers); each; each = LIST_NEXT(each, link))
        driver_ResetCommandBuffer(each, release ? VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT : 0);
    return VK_SUCCESS;
}

void driver_TrimCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolTrimFlags flags)
{
    for (VkCommandBuffer each = LIST_FIRST(&pool->buffers); each; each = LIST_NEXT(each, link)) {
        if (STAILQ_EMPTY(&each->list))
            arena_free(&each->memory);
    }
}
