/* The sanitizer's run-time part (TILEWAVE_CHECK). passes/check puts checks into a shader, each at a
 * numbered site. This folder counts the checks that fail, for a whole device, and writes them as findings. */
#pragma once

#include "jit/kernel.h"
#include "passes/check/check.h"
#include "raster/check/commands.h"
#include "raster/kernel/kernel.h"

/* Leaves `*check` NULL unless the settings ask for the sanitizer. False if its report cannot be written. */
bool raster_check_create(const tw_config *config, raster_check **check, tw_error *error);
/* Writes the final counts. This function and the next do nothing for NULL. */
void raster_check_destroy(raster_check *check);
/* While it is paused, failed checks are not counted. No kernel may be running. */
void raster_check_set_paused(raster_check *check, bool is_paused);

/* Ties a shader's sites to the device's counts, with memory from its module's arena. Call it in ir_try, on
 * any thread. False if memory runs out. */
bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error);
/* Reports a pipeline that runs without checks, since silence would pass for a clean result. */
void raster_check_note_unchecked(raster_check *check, const ir_spirv_source *source, const tw_error *cause);

/* Counts a draw or a dispatch that has a cause in its shader as a whole, which is named by its last line. */
void raster_check_note_shader(const raster_shader *shader, check_cause cause);

/* Decides which of a draw's or a dispatch's bindings the probes must look at. `shaders` is indexed by stage,
 * and has checks. False if the arena fails. */
bool raster_check_watch(arena *a, const raster_shader *shaders, const raster_resources *resources,
                        raster_uniforms *uniforms);
/* Call these around a dispatch. The first says whether its workgroups must run in order, on one thread. */
bool raster_check_begin_dispatch(const raster_shader *shader, const raster_resources *resources,
                                 const raster_uniforms *uniforms, unsigned wave_width);
void raster_check_end_dispatch(const raster_shader *shader);

/* Runs a kernel whose shader has sites, and counts the checks that fail. */
void raster_run_checked_kernel(jit_kernel *code, const raster_shader *shader, const void *params);
