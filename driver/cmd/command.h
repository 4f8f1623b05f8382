/* Command buffers, and the executor that runs them.
 *
 * Recording a command appends a handler and a copy of its arguments to a list in the command buffer's arena.
 * After submission, the queue's thread calls the handlers in turn, and they share their state through a
 * driver_executor. By convention the handler run_x stands just above the driver_CmdX that records it. */
#pragma once

#include "base/array.h"
#include "driver/caps/caps.h"
#include "driver/cmd/draw_state.h"
#include "driver/descriptor/descriptor.h"
#include "driver/pipeline/render_pass.h"
#include "driver/pipeline/shader.h"
#include "driver/resource/resource.h"

typedef struct driver_bind_point {
    VkPipeline pipeline;     /* NULL while shader objects are bound */
    driver_shaders shaders;  /* of those objects */
    raster_program *program; /* NULL until the objects have been linked */
    driver_bound_set sets[DRIVER_MAX_SETS];
} driver_bind_point;

/* What bind commands leave for draws and dispatches. Vertex buffers are in driver_draw_state. */
typedef struct driver_bound_state {
    driver_bind_point points[VK_PIPELINE_BIND_POINT_COMPUTE + 1];
    driver_span indices;
    uint32_t index_size;
    driver_span feedback_buffers[IR_MAX_FEEDBACK_BUFFERS];
    _Alignas(16) uint8_t push_constants[RASTER_MAX_PUSH_BYTES];
} driver_bound_state;

/* A query that has ended but is not available yet. With multiview, it takes one query of the pool for each
 * view. The first of those gets the result, and the others get zero. */
typedef struct driver_ended_query {
    struct driver_query *first;
    uint32_t count;
    bool needs_time;
} driver_ended_query;

/* The state of one execution of a primary command buffer. Secondary command buffers share their primary's. */
typedef struct driver_executor {
    VkDevice device;
    tw_error *error;
    arena scratch;
    driver_bound_state bound;
    driver_draw_state draw_state;
    ARRAY(raster_descriptor_array) descriptors; /* of the latest draw or dispatch */
    ARRAY(const char *) labels;                 /* those that are open */

    const struct driver_pass_instance *pass;
    uint32_t subpass;
    bool ends_with_barrier; /* the render pass has a dependency on what follows it */
    bool rasterizing;       /* between raster_begin_pass and raster_end_pass */
    uint32_t view_mask;     /* of the subpass; 0 outside one */

    bool skips_rendering;             /* conditional rendering is on, and its condition is false */
    _Atomic uint64_t *samples_passed; /* the active occlusion query's count, or NULL */
    raster_counters counters;         /* of the other active queries */
    unsigned counter_count;           /* how many of those there are */
    raster_feedback_buffer feedback[IR_MAX_FEEDBACK_BUFFERS];
    bool has_feedback; /* transform feedback is on */
    ARRAY(driver_ended_query) ended_queries;
    bool has_pending_draws;     /* the pass has had draws or clears, which may not have run yet */
    bool has_pending_timestamp; /* a timestamp is waiting for those to finish */
} driver_executor;

/* The innermost debug label, or NULL. */
static inline const char *driver_label(const driver_executor *executor)
{
    return executor->labels.count ? executor->labels.data[executor->labels.count - 1] : NULL;
}

/* Runs one recorded command. Returning false, with the reason in executor->error, loses the device. */
typedef bool driver_command_handler(driver_executor *executor, const void *arguments);

enum {
    /* A descriptor set is prefetched this many binds before its use; see descriptor.c. */
    DRIVER_PREFETCH_DISTANCE = 4
};

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    LIST_ENTRY(VkCommandBuffer_T) link;
    arena memory;
    STAILQ_HEAD(, driver_command) list;
    const driver_set *pushed[VK_PIPELINE_BIND_POINT_COMPUTE + 1];      /* the latest push descriptors */
    struct driver_set_binding *latest_binds[DRIVER_PREFETCH_DISTANCE]; /* a ring buffer */
    uint32_t bind_count;
    VkResult result; /* of the first command that could not be recorded */
};

/* Appends a command. Returns the recorded copy of the arguments, or NULL if recording has failed. */
void *driver_record(VkCommandBuffer commands, driver_command_handler *run, const void *arguments,
                    size_t size);
/* Records a command whose arguments are one lvalue, such as a compound literal. */
#define DRIVER_RECORD(commands, run, ...) driver_record(commands, run, &(__VA_ARGS__), sizeof(__VA_ARGS__))

/* The same two for a command that may run before an earlier render pass or dispatch has finished. It only
 * sets state, or it waits for what it needs by itself. Any other waits for all earlier work. */
void *driver_record_ahead(VkCommandBuffer commands, driver_command_handler *run, const void *arguments,
                          size_t size);
#define DRIVER_RECORD_AHEAD(commands, run, ...) \
    driver_record_ahead(commands, run, &(__VA_ARGS__), sizeof(__VA_ARGS__))

/* Returns memory that lasts until the command buffer is reset. If memory runs out, or recording has already
 * failed, it returns NULL. A command buffer whose recording has failed never runs, so a handler never sees
 * that NULL. */
void *driver_command_alloc(VkCommandBuffer commands, size_t size);
/* Copies an array into memory from driver_command_alloc. Returns NULL for an empty array too. */
const void *driver_command_copy(VkCommandBuffer commands, const void *items, size_t count, size_t item_size);

/* Fails the recording, so that later commands are dropped and vkEndCommandBuffer returns an error. `what` is
 * as for driver_refuse. Only a recording's first failure is logged. */
void driver_refuse_command(VkCommandBuffer commands, const char *what);

/* Links the bind point's shader objects if it has no program yet, and fills executor->descriptors with those
 * that the program uses. */
bool driver_prepare_bind_point(driver_executor *executor, driver_bind_point *point);

/* Makes the queries that have ended available. All draws before them must have run. */
void driver_publish_queries(driver_executor *executor);

/* Must be called before each draw or clear in a pass. If a timestamp is waiting for earlier draws, this runs
 * those draws and takes the timestamp. */
bool driver_begin_timed_work(driver_executor *executor);

/* Inside a render pass, runs the draws and clears so far and writes their results to the attachments' memory.
 * Outside a render pass, does nothing. */
bool driver_flush_draws(driver_executor *executor);

/* Runs a primary command buffer to its end, on the queue's thread. */
bool driver_execute(VkDevice device, VkCommandBuffer commands, tw_error *error);
