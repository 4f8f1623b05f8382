/* Queries: timestamps, and counts of samples, primitives and invocations.
 *
 * The rasterizer may defer a draw until its pass ends. A query that ends inside a pass therefore waits on the
 * executor's list, and normally becomes available when the pass ends. A timestamp that follows a deferred
 * draw must measure that draw but not later ones. So the time is taken when the pass ends or, if another draw
 * comes first, just before that draw, after the rasterizer has been made to catch up. */
#include "base/os/clock.h"
#include "driver/cmd/command.h"
#include "driver/queue/queue.h"

typedef struct driver_query {
    _Atomic uint64_t *values; /* the pool's `value_count` of them */
    bool available;           /* under the device's lock */
} query;

struct VkQueryPool_T {
    VkQueryType type;
    uint32_t value_count;
    uint32_t reported; /* a bit for each value that is part of a result */
    query queries[];
};

typedef struct query_range {
    VkQueryPool pool;
    uint32_t first, count;
} query_range;

/* 0 for a query that is not supported. */
static uint32_t reported_values(const VkQueryPoolCreateInfo *info)
{
    switch (info->queryType) {
    case VK_QUERY_TYPE_OCCLUSION:
    case VK_QUERY_TYPE_TIMESTAMP:
    case VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT:
        return bit_mask(1);
    case VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT:
        return bit_mask(2);
    case VK_QUERY_TYPE_PIPELINE_STATISTICS:
        return info->pipelineStatistics >> RASTER_STATISTIC_COUNT ? 0 : info->pipelineStatistics;
    default:
        return 0;
    }
}

VkResult driver_CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkQueryPool *out)
{
    uint32_t reported = reported_values(info), value_count = bit_width(reported);
    if (!reported)
        return driver_refuse(device, "queries of extensions that the device lacks");
    if (info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        value_count = RASTER_STATISTIC_COUNT;
    VkQueryPool pool = *out =
        driver_new(device, callbacks,
                   sizeof *pool + info->queryCount * (sizeof(query) + value_count * sizeof(uint64_t)));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *pool = (struct VkQueryPool_T){info->queryType, value_count, reported};
    _Atomic uint64_t *values = (_Atomic uint64_t *)&pool->queries[info->queryCount];
    for (size_t i = 0; i < info->queryCount; i++)
        pool->queries[i].values = &values[i * value_count];
    return VK_SUCCESS;
}

void driver_DestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, pool);
}

void driver_ResetQueryPool(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count)
{
    pthread_mutex_lock(&device->lock);
    for (query *each = pool->queries + first; each < pool->queries + first + count; each++) {
        for (uint32_t i = 0; i < pool->value_count; i++)
            each->values[i] = 0;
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
    VkQueryPool pool;
    uint32_t stream;
} query_command;

void driver_publish_queries(driver_executor *executor)
{
    uint64_t now = clock_nanoseconds();
    pthread_mutex_lock(&executor->device->lock);
    array_foreach (ended, &executor->ended_queries) {
        if (ended->needs_time)
            ended->first->values[0] = now;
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

static void set_counter(driver_executor *executor, _Atomic uint64_t **counter, _Atomic uint64_t *values)
{
    executor->counter_count += (values != NULL) - (*counter != NULL);
    *counter = values;
}

/* Makes the draws and dispatches that follow count into `values`, or with NULL stop counting. Vulkan allows
 * one query of statistics at a time, but Zink begins one for each statistic. */
static void set_counters(driver_executor *executor, const query_command *command, _Atomic uint64_t *values)
{
    raster_counters *counters = &executor->counters;
    switch (command->pool->type) {
    case VK_QUERY_TYPE_OCCLUSION:
        executor->samples_passed = values;
        break;
    case VK_QUERY_TYPE_PIPELINE_STATISTICS:
        for (uint32_t left = command->pool->reported; left; left &= left - 1) {
            unsigned which = __builtin_ctz(left);
            set_counter(executor, &counters->statistics[which], values ? &values[which] : NULL);
        }
        break;
    case VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT:
        set_counter(executor, &counters->generated[command->stream], values);
        break;
    default:
        set_counter(executor, &counters->feedback[command->stream], values);
    }
}

static void record_query(VkCommandBuffer commands, driver_command_handler *run, VkQueryPool pool,
                         uint32_t index, uint32_t stream)
{
    if (stream >= IR_MAX_STREAMS)
        driver_refuse_command(commands, "streams past maxTransformFeedbackStreams");
    DRIVER_RECORD(commands, run, (query_command){&pool->queries[index], pool, stream});
}

static bool run_begin(driver_executor *executor, const void *arguments)
{
    const query_command *command = arguments;
    set_counters(executor, command, command->target->values);
    return true;
}

/* The sample count is always exact, so VK_QUERY_CONTROL_PRECISE_BIT makes no difference. */
void driver_CmdBeginQueryIndexedEXT(VkCommandBuffer commands, VkQueryPool pool, uint32_t index,
                                    VkQueryControlFlags flags, uint32_t stream)
{
    record_query(commands, run_begin, pool, index, stream);
}

void driver_CmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t index,
                          VkQueryControlFlags flags)
{
    record_query(commands, run_begin, pool, index, 0);
}

static bool run_end(driver_executor *executor, const void *arguments)
{
    const query_command *command = arguments;
    set_counters(executor, command, NULL);
    return end_query(executor, (driver_ended_query){.first = command->target});
}

void driver_CmdEndQueryIndexedEXT(VkCommandBuffer commands, VkQueryPool pool, uint32_t index, uint32_t stream)
{
    record_query(commands, run_end, pool, index, stream);
}

void driver_CmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t index)
{
    record_query(commands, run_end, pool, index, 0);
}

static bool run_timestamp(driver_executor *executor, const void *arguments)
{
    query *target = ((const query_command *)arguments)->target;
    executor->has_pending_timestamp = executor->has_pending_draws;
    target->values[0] = clock_nanoseconds();
    return end_query(executor,
                     (driver_ended_query){.first = target, .needs_time = executor->has_pending_timestamp});
}

/* A timestamp waits for all pipeline stages, whichever stage was asked for, as Vulkan allows. */
void driver_CmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage, VkQueryPool pool,
                               uint32_t index)
{
    record_query(commands, run_timestamp, pool, index, 0);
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

/* The caller holds the device's lock. As a 32-bit result, a timestamp wraps around, but a count
 * saturates so that it cannot become zero. */
static VkResult copy_results(const result_copy *copy)
{
    size_t size = copy->flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    VkQueryPool pool = copy->range.pool;
    uint64_t largest = pool->type != VK_QUERY_TYPE_TIMESTAMP ? bit_mask(8 * size) : UINT64_MAX;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < copy->range.count; i++) {
        const query *from = &pool->queries[copy->range.first + i];
        uint8_t *to = copy->to + i * copy->stride;
        for (uint32_t left = pool->reported; left; left &= left - 1, to += size) {
            uint64_t value = from->values[__builtin_ctz(left)];
            if (from->available || copy->flags & VK_QUERY_RESULT_PARTIAL_BIT)
                write_number(to, MIN(value, largest), size);
        }
        if (copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            write_number(to, from->available, size);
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
    const result_copy *copy = arguments;
    /* How long a result is depends on its kind, so this may count too much as defined. */
    raster_check_define(executor->device->check,
                        raster_area_of_bytes(copy->to, copy->range.count * copy->stride +
                                                           (RASTER_STATISTIC_COUNT + 1) * sizeof(uint64_t)));
    pthread_mutex_lock(&executor->device->lock);
    copy_results(copy);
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
