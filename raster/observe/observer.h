/* The run-time part of observations: debugPrintfEXT, traces, shown values and counters. passes/observe/
 * instruments the shaders, raster/kernel/observe.h says how a kernel reports, and base/observe/protocol.h how
 * the results get to the command.
 *
 * Every device has an observer, since any shader may print. Without a request it does nothing else, and a
 * shader that has no observations never meets it. */
#pragma once

#include "jit/kernel.h"
#include "passes/observe/observe.h"
#include "raster/kernel/kernel.h"

typedef struct raster_observer raster_observer;

/* Reads the request, if the settings name one. */
raster_observer *raster_observer_create(const tw_config *config, tw_error *error);
/* `o` may be NULL. */
void raster_observer_destroy(raster_observer *o);
/* All zeros if there is none. */
const observe_request *raster_observer_request(const raster_observer *o);
/* Where the request wants the sanitizer's report, or NULL. */
const char *raster_observer_check_path(const raster_observer *o);

/* Any thread may call the functions on shaders. */

/* The kinds of observation that a shader is to have in its ordinary kernels. */
uint32_t raster_observer_wanted(const raster_observer *o, const ir_spirv_source *source);
/* With a request, saves the shader's SPIR-V, and sets `source->listing`. Call these two in ir_try. */
void raster_observer_save_shader(raster_observer *o, arena *a, ir_spirv_source *source);
/* Ties a linked shader to its observations, with memory from its module's arena. */
bool raster_observer_adopt(raster_observer *o, raster_shader *shader, const ir_observations *observations,
                           const ir_spirv_source *source, tw_error *error);
void raster_observer_release(const raster_shader *shader);
/* Tells the user of something that could not be observed. */
void raster_observer_note(raster_observer *o, const char *text);

/* The rest is for the thread that renders, while no kernel is running. */

/* Whether the passes and frames so far are those that the request is about. */
bool raster_observer_is_active(const raster_observer *o);
/* `colors` has the image that gets each colour attachment's result, or NULL. The size is that of the
 * attachments. */
void raster_observer_begin_pass(raster_observer *o,
                                const raster_image *const colors[RASTER_MAX_COLOR_TARGETS], uint32_t width,
                                uint32_t height);
/* Whether the pass has the traced pixel. */
bool raster_observer_traces_pass(const raster_observer *o);
/* Writes out what the kernels have reported. The shaders that reported it must still exist. */
void raster_observer_publish(raster_observer *o);
void raster_observer_end_pass(raster_observer *o);
/* Counts a frame, and saves it if it is wanted. */
void raster_observer_present(raster_observer *o, const raster_image *image);

/* trace.c: starts an event, and returns its index. Only one thread at a time has the traced tile or
 * workgroup. */
uint32_t raster_trace_begin_event(const raster_observing *observing, uint32_t primitive, uint32_t layer);

/* run.c: runs a kernel that is traced, or whose shader has observations. */
void raster_run_observed_kernel(jit_kernel *code, const raster_kernel_source *source, const void *params);
