/* The rasterizer, as the driver sees it. It shares Vulkan's enums and plain structs, but knows none of
 * Vulkan's objects. To see how a draw becomes pixels, read raster/pass.c. */
#pragma once

#include "base/config.h"
#include "base/digest.h"
#include "base/thread/watchdog.h"
#include "raster/check/commands.h"
#include "raster/draw/commands.h"

/* The worker threads and the JIT. */
typedef struct raster_device raster_device;

raster_device *raster_device_create(const tw_config *config, tw_error *error);
/* Its programs must have been destroyed. */
void raster_device_destroy(raster_device *device);

/* Has a new device run its shaders as the machine code that TILEWAVE_TARGET names; see simulate/simulator.h.
 */
struct gpu_executor;
bool raster_device_simulate(raster_device *device, const struct gpu_executor *executor,
                            const tw_config *config, tw_error *error);
/* The sanitizer, which is to be told of memory, barriers and transfers. NULL unless it is on. */
raster_check *raster_device_check(const raster_device *device);
/* For a watchdog. Once it says to stop, all rendering and dispatches end early. */
watchdog_alarm *raster_device_alarm(const raster_device *device);

/* Reads and optimizes one shader into `a`, and sets `code->optimized`. False, with the reason, for a shader
 * that cannot be run. Any thread may call these functions on shaders. */
bool raster_precompile(raster_device *device, arena *a, raster_shader_code *code, tw_error *error);
/* A precompiled shader as bytes in `a`, and back. The bytes are not checked, and are good only for a device
 * of the same identity. These fail only if memory runs out. */
const void *raster_pack_shader(arena *a, const raster_shader_code *code, size_t *size);
bool raster_unpack_shader(raster_device *device, arena *a, raster_shader_code *code, const void *bytes);
/* Covers the build, the instruction set and the profile. */
digest raster_device_identity(const raster_device *device);
/* `shaders` is indexed by stage, and has NULL for each that is absent. The program keeps no pointer to them.
 * Returns NULL, with the reason, for shaders that cannot be run. */
raster_program *raster_program_create(raster_device *device,
                                      const raster_shader_code *const shaders[IR_STAGE_COUNT],
                                      tw_error *error);
/* The same for a compute shader that has been through pass_prepare. Its profile must outlive the program. */
raster_program *raster_program_from_module(raster_device *device, const ir_module *compute, tw_error *error);

/* These go around all the work of a command buffer. The second drops any dispatches that have not run. */
void raster_begin_commands(raster_device *device);
void raster_end_commands(raster_device *device);

/* Rendering. One thread at a time may call these, and it must have come from thread_start.
 *
 * The structs are copied, but the memory, descriptors, views, samplers and programs that they point to are in
 * use until raster_end_pass returns, or for a pass that may end late, raster_finish_earlier_pass. Only then
 * is the work sure to be done. After a failure (memory, or a kernel that cannot be compiled) the attachments
 * hold anything, and the rest of the pass does nothing. */
bool raster_begin_pass(raster_device *device, const raster_pass *pass, tw_error *error);
bool raster_add_draw(raster_device *device, const raster_draw *draw, tw_error *error);
/* Clears part of an attachment, in order with the draws. With a view mask it clears every view. */
bool raster_add_clear(raster_device *device, unsigned slot, VkClearColorValue value, VkClearRect where,
                      tw_error *error);
/* Finishes the transform feedback of the draws so far, and so brings their raster_feedback up to date. */
bool raster_finish_feedback(raster_device *device, tw_error *error);
/* Renders all that has been recorded, as a query's result needs. The pass goes on. */
bool raster_run_waiting_draws(raster_device *device, tw_error *error);
/* The same, and also brings the attachments' memory up to date, for a shader to read. */
bool raster_flush_pass(raster_device *device, tw_error *error);
bool raster_end_pass(raster_device *device, tw_error *error);
/* Waits for the tiles of the pass that ended last, which may still be in the background. Call it before any
 * work but a further pass or a dispatch. */
bool raster_finish_earlier_pass(raster_device *device, tw_error *error);
/* Gives up the pass, as a failure does. The workers start on a pass before it ends, so a caller that will
 * not call raster_end_pass must call this. */
void raster_abandon_pass(raster_device *device);

/* Tells the observer that a frame has ended with this image of a swapchain. No pass may be open. */
void raster_note_present(raster_device *device, const raster_image *image);

typedef struct raster_dispatch {
    raster_program *program;
    const raster_descriptor_array *descriptors;
    const uint8_t *push_constants;     /* RASTER_MAX_PUSH_BYTES of them */
    uint32_t base[3], counts[3];       /* of workgroups */
    _Atomic uint64_t *invocations_run; /* a query's count, or NULL */
    const char *label;                 /* as in raster_draw */
} raster_dispatch;

/* Compute. The rule for threads is that of rendering, and no pass may be open.
 *
 * A dispatch may wait for later ones, to run beside them. What it points to is in use until
 * raster_finish_dispatches returns. Call that before any other work. */
bool raster_add_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error);
bool raster_finish_dispatches(raster_device *device, tw_error *error);
/* Both in one. */
bool raster_run_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error);
