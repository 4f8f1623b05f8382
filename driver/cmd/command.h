/* Command buffers. Recording appends a function and a copy of its arguments to a list in an arena, and the
 * queue's thread calls them in turn. Each command's two halves lie side by side in its file. */
#pragma once

#include "base/array.h"
#include "driver/caps/caps.h"
#include "driver/cmd/draw_state.h"
#include "driver/descriptor/descriptor.h"
#include "driver/pipeline/render_pass.h"
#include "driver/resource/resource.h"

typedef struct driver_bind_point {
    VkPipeline pipeline;
    driver_bound_set sets[DRIVER_MAX_SETS];
} driver_bind_point;

/* What the binding and setting commands leave for the draws and dispatches. */
typedef struct driver_bound_state {
    driver_bind_point points[VK_PIPELINE_BIND_POINT_COMPUTE + 1];
    driver_span indices;
    uint32_t index_size;
    _Alignas(16) uint8_t push_constants[RASTER_MAX_PUSH_BYTES];
} driver_bound_state;

/* A query that is not available yet. With multiview it takes one place for each view. The first has the
 * result, and the others zero. */
typedef struct driver_ended_query {
    struct driver_query *first;
    uint32_t count;
    bool needs_time;
} driver_ended_query;

/* The run of one primary command buffer. */
typedef struct driver_executor {
    VkDevice device;
    tw_error *error;
    arena scratch;
    driver_bound_state bound;
    driver_draw_state draw_state;
    ARRAY(raster_descriptor_array) descriptors; /* of the latest draw or dispatch */

    const struct driver_pass_instance *pass;
    uint32_t subpass;
    bool rasterizing;   /* between raster_begin_pass and raster_end_pass */
    uint32_t view_mask; /* of the subpass; 0 outside one */

    bool skips_rendering;             /* conditional rendering is on, and its condition is false */
    _Atomic uint64_t *samples_passed; /* the active occlusion query's count, or NULL */
    ARRAY(driver_ended_query) ended_queries;
    bool has_pending_draws;     /* or clears, which the rasterizer may not have run yet */
    bool has_pending_timestamp; /* for those */
} driver_executor;

/* False, with the reason in executor->error, loses the device. */
typedef bool driver_command_handler(driver_executor *executor, const void *arguments);

enum {
    DRIVER_PREFETCH_DISTANCE = 4
};

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    LIST_ENTRY(VkCommandBuffer_T) link;
    arena memory;
    STAILQ_HEAD(, driver_command) list;
    const driver_set *pushed[VK_PIPELINE_BIND_POINT_COMPUTE + 1];      /* the latest push descriptors */
    struct driver_set_binding *latest_binds[DRIVER_PREFETCH_DISTANCE]; /* a ring */
    uint32_t bind_count;
    VkResult result; /* of the first command that could not be recorded */
};

/* Returns its copy of the arguments, or NULL as driver_command_alloc does. */
void *driver_record(VkCommandBuffer commands, driver_command_handler *run, const void *arguments,
                    size_t size);
/* Records a copy of an lvalue, such as a compound literal. */
#define DRIVER_RECORD(commands, run, ...) driver_record(commands, run, &(__VA_ARGS__), sizeof(__VA_ARGS__))

/* Memory that lasts as long as the recording. When it runs out, as for driver_command_copy. */
void *driver_command_alloc(VkCommandBuffer commands, size_t size);
/* A copy of an array that lasts as long as the recording. When memory runs out it is NULL, and the buffer has
 * failed and will never run. */
const void *driver_command_copy(VkCommandBuffer commands, const void *items, size_t count, size_t item_size);

/* Makes vkEndCommandBuffer fail. `what` is as for driver_refuse, and only a recording's first failure is
 * logged. */
void driver_refuse_command(VkCommandBuffer commands, const char *what);

/* Fills executor->descriptors with those that the bind point's pipeline uses. */
bool driver_gather_bound_descriptors(driver_executor *executor, const driver_bind_point *point);

/* Makes the queries that have ended available. All draws before them must have run. */
void driver_publish_queries(driver_executor *executor);

/* Call it before each draw or clear in a pass. It takes any timestamp that waits for the earlier ones. */
bool driver_begin_timed_work(driver_executor *executor);

/* Inside a render pass, does the draws and clears so far and puts them in memory. Outside one, nothing. */
bool driver_flush_draws(driver_executor *executor);

/* Runs a primary command buffer to its end, on the queue's thread. */
bool driver_execute(VkDevice device, VkCommandBuffer commands, tw_error *error);
