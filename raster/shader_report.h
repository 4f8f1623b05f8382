/* What the compiler makes of one shader of a pipeline, for a person to read. */
#pragma once

#include "raster/raster.h"

typedef enum raster_report_text {
    RASTER_REPORT_IR,
    RASTER_REPORT_LOOPS,
    RASTER_REPORT_ASSEMBLY, /* under ordinary state, as raster_list_kernel has it */
    RASTER_REPORT_TEXT_COUNT
} raster_report_text;

typedef struct raster_report {
    uint32_t instruction_count, loop_count; /* in the optimized IR */
    uint32_t shared_size;
    char *texts[RASTER_REPORT_TEXT_COUNT];
} raster_report;

/* Fills in a zeroed report, which must be freed even after a failure. Its texts stay NULL unless asked for.
 * Any thread may call it. */
bool raster_report_shader(const raster_device *device, const ir_spirv_source *source, bool with_texts,
                          raster_report *report, tw_error *error);
void raster_report_free(raster_report *report);
