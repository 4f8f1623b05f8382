/* The sanitizer's run-time part (TILEWAVE_CHECK). passes/check puts checks into a shader, each at a
 * numbered site. This folder counts the checks that fail, for a whole device, and writes them as findings. */
#pragma once

#include "jit/kernel.h"
#include "passes/check/check.h"
#include "raster/kernel/kernel.h"

typedef struct raster_check raster_check;

/* Leaves `*check` NULL unless the settings ask for the sanitizer. False if its report cannot be written. */
bool raster_check_create(const tw_config *config, raster_check **check, tw_error *error);
/* Writes the final counts. This function and the next three do nothing for NULL. */
void raster_check_destroy(raster_check *check);
/* While it is paused, failed checks are not counted. No kernel may be running. */
void raster_check_set_paused(raster_check *check, bool is_paused);
/* Gives the size of the pass whose pixels the next findings fall on. */
void raster_check_begin_pass(raster_check *check, uint32_t width, uint32_t height);
/* Writes the findings that are new. No kernel may be running. */
void raster_check_publish(raster_check *check);

/* Ties a shader's sites to the device's counts, with memory from its module's arena. Call it in ir_try, on
 * any thread. False if memory runs out. */
bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error);
/* Reports a pipeline that runs without checks, since silence would pass for a clean result. */
void raster_check_note_unchecked(raster_check *check, const ir_spirv_source *source, const tw_error *cause);

/* Runs a kernel whose shader has sites, and counts the checks that fail. */
void raster_run_checked_kernel(jit_kernel *code, const raster_shader *shader, const void *params);
