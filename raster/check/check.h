/* TILEWAVE_CHECK: counting what the sanitizer's guards report, for a whole device. */
#pragma once

#include "passes/check/check.h"
#include "raster/program/variant.h"

typedef struct raster_check raster_check;

/* Leaves `*check` NULL unless the variable asks for one. False if its report cannot be written. */
bool raster_check_create(const raster_device *device, raster_check **check, tw_error *error);
/* Writes the final counts. This and the next take NULL too. */
void raster_check_destroy(raster_check *check);
/* Writes the findings that are new. No kernel may be running. */
void raster_check_publish(raster_check *check);

/* Ties a shader's sites to the device's counts, with memory from its module's arena. Call it in ir_try, on
 * any thread. False if memory runs out. */
bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error);
/* Counts a pipeline that runs without guards, as a finding: silence would pass for a clean result. */
void raster_check_note_unchecked(raster_check *check, const ir_spirv_source *source, const tw_error *cause);
