/* The device's programs. A program is a pipeline's linked shaders, with the kernels generated from them.
 * Pipelines with the same shaders share one reference-counted program, and a pipeline cache keeps programs
 * alive after their pipelines are gone. Any thread may call these functions. */
#pragma once

#include "driver/pipeline/shader.h"

typedef struct driver_program {
    raster_program *raster;
    LIST_ENTRY(driver_program) link;
    size_t references; /* under the table's lock */
    digest key;
} driver_program;

/* Sets `out` to a new reference to the program for these shaders. If the program does not exist and
 * `may_compile` is false, it returns VK_PIPELINE_COMPILE_REQUIRED. An error comes with its reason. */
VkResult driver_get_program(VkDevice device, const driver_shaders *shaders, bool may_compile,
                            driver_program **out, tw_error *error);
void driver_retain_program(VkDevice device, driver_program *program);
/* `program` may be NULL. */
void driver_release_program(VkDevice device, driver_program *program);
