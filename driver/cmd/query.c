/* Occlusion queries and timestamps.
 *
 * The rasterizer may defer a draw until its pass ends. A query that ends inside a pass therefore waits on the
 * executor's list, and normally becomes available when the pass ends. A timestamp that follows a deferred
 * draw must measure that draw but not later ones. So the time is taken when the pass ends or, if another draw
 * comes first, just before that draw, after the rasterizer has been made to catch up. */
#include "base/os/clock.h"
#include "driver/cmd/command.h"
#include "driver/queue/queue.h"

typedef struct driver_query {
    _Atomic uint64_t value; /* samples, or nanoseconds */
    bool available;         /* under the device's lock */
} query;

struct VkQueryPool_T {
    VkQueryType type;
    query queries[];
};

typedef struct query_range {
    VkQueryPool pool;
    uint32_t first, count;
} query_range;

VkResult driver_CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkQueryPool *out)
{
    if (info->queryType != VK_QUERY_TYPE_OCCLUSION && info->queryType != VK_QUERY_TYPE_TIMESTAMP)
        return driver_refuse(device, "queries other than occlusion queries and timestamps");
    *out = driver_new(device, callbacks, sizeof **out + info->queryCount * sizeof(query));
    if (*out)
        (*out)->type = info->queryType;
    return driver_created(*out);
}

void driver_DestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, pool);
}

void driver_ResetQueryPool(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count)
{
    pthread_mutex_lock(&device->lock);
    for (query *each = pool->queries + first; each < pool->queries + first + count; each++) {
        each->value = 0;
        each->available = false;
    }
    pthread_mutex_unlock(&device->lock);
}

static bool run_reset(driver_executor *executor, const void *arguments)
{
    const query_range *range = arguments;
    driver_ResetQueryPool(executor->device, range->pool, range->first, range->count);
    return true;
}

void driver_CmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count)
{
    DRIVER_RECORD(commands, run_reset, (query_range){pool, first, count});
}

typedef struct query_command {
    query *target;
} query_command;

void driver_publish_queries(driver_executor *executor)
{
    uint64_t now = clock_nanoseconds();
    pthread_mutex_lock(&executor->device->lock);
    array_foreach (ended, &executor->ended_queries) {
        if (ended->needs_time)
            ended->first->value = now;
        for (uint32_t i = 0; i < ended->count; i++)
            ended->first[i].available = true;
    }
    driver_unlock_changed(executor->device);
    executor->ended_queries.count = 0;
    executor->has_pending_timestamp = false;
}

bool driver_begin_timed_work(driver_executor *executor)
{
    executor->has_pending_draws = true;
    if (!executor->has_pending_timestamp)
        return true;
    if (!raster_run_waiting_draws(executor->device->raster, executor->error))
        return false;
    driver_publish_queries(executor);
    return true;
}

static bool end_query(driver_executor *executor, driver_ended_query ended)
{
    uint32_t views = __builtin_popcount(executor->view_mask);
    ended.count = MAX(views, 1);
    return array_push(&executor->scratch, &executor->ended_queries, ended) ||
           error_set(executor->error, "out of memory for a pass's queries");
}

/* The sample count is always exact, so VK_QUERY_CONTROL_PRECISE_BIT makes no difference. */
static bool run_begin(driver_executor *executor, const void *arguments)
{
    query *target = ((const query_command *)arguments)->target;
    target->value = 0;
    executor->samples_passed = &target->value;
    return true;
}

void driver_CmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t index,
                          VkQueryControlFlags flags)
{
    DRIVER_RECORD(commands, run_begin, (query_command){.target = &pool->queries[index]});
}

static bool run_end(driver_executor *executor, const void *arguments)
{
    executor->samples_passed = NULL;
    return end_query(executor, (driver_ended_query){.first = ((const query_command *)arguments)->target});
}

void driver_CmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t index)
{
    DRIVER_RECORD(commands, run_end, (query_command){.target = &pool->queries[index]});
}

static bool run_timestamp(driver_executor *executor, const void *arguments)
{
    query *target = ((const query_command *)arguments)->target;
    executor->has_pending_timestamp = executor->has_pending_draws;
    target->value = clock_nanoseconds();
    return end_query(executor,
                     (driver_ended_query){.first = target, .needs_time = executor->has_pending_timestamp});
}

/* A timestamp waits for all pipeline stages, whichever stage was asked for, as Vulkan allows. */
void driver_CmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage, VkQueryPool pool,
                               uint32_t index)
{
    DRIVER_RECORD(commands, run_timestamp, (query_command){&pool->queries[index]});
}

void driver_CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                              uint32_t index)
{
    driver_CmdWriteTimestamp2(commands, stage, pool, index);
}

typedef struct result_copy {
    query_range range;
    uint8_t *to;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
} result_copy;

static void write_number(uint8_t *to, uint64_t number, size_t size)
{
    uint32_t low = (uint32_t)number;
    memcpy(to, size == sizeof low ? (const void *)&low : &number, size);
}

/* The caller holds the device's lock. As a 32-bit result, a timestamp wraps around, but a sample count
 * saturates so that it cannot become zero. */
static VkResult copy_results(const result_copy *copy)
{
    size_t size = copy->flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    VkQueryPool pool = copy->range.pool;
    uint64_t largest = pool->type == VK_QUERY_TYPE_OCCLUSION ? bit_mask(8 * size) : UINT64_MAX;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < copy->range.count; i++) {
        const query *from = &pool->queries[copy->range.first + i];
        uint8_t *to = copy->to + i * copy->stride;
        uint64_t value = from->value;
        if (from->available || copy->flags & VK_QUERY_RESULT_PARTIAL_BIT)
            write_number(to, MIN(value, largest), size);
        if (copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            write_number(to + size, from->available, size);
        if (!from->available)
            result = VK_NOT_READY;
    }
    return result;
}

static bool are_available(const void *context)
{
    const query_range *range = context;
    for (uint32_t i = 0; i < range->count; i++) {
        if (!range->pool->queries[range->first + i].available)
            return false;
    }
    return true;
}

VkResult driver_GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                    size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    result_copy copy = {{pool, first, count}, data, stride, flags};
    if (flags & VK_QUERY_RESULT_WAIT_BIT)
        driver_wait(device, are_available, &copy.range, UINT64_MAX);
    pthread_mutex_lock(&device->lock);
    return driver_unlock_with_result(device, copy_results(&copy));
}

/* This command runs outside a render pass, where every earlier query is already available, so it never has to
 * wait. */
static bool run_copy(driver_executor *executor, const void *arguments)
{
    pthread_mutex_lock(&executor->device->lock);
    copy_results(arguments);
    pthread_mutex_unlock(&executor->device->lock);
    return true;
}

void driver_CmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                                    uint32_t count, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                                    VkQueryResultFlags flags)
{
    DRIVER_RECORD(commands, run_copy,
                  (result_copy){{pool, first, count}, buffer->address + offset, stride, flags});
}
