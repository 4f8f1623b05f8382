/* What pipeline creation asks of a pipeline cache. Any thread may call these. A cache that runs out of memory
 * just does not grow. */
#pragma once

#include "driver/pipeline/program.h"

/* If the cache has the shader precompiled, gives it that code and returns true. */
bool driver_load_cached_shader(VkDevice device, VkPipelineCache cache, driver_shader *shader);
/* Adds a precompiled shader. */
void driver_cache_shader(VkDevice device, VkPipelineCache cache, const driver_shader *shader);
/* Keeps a program alive. Returns true if the cache had it already. */
bool driver_cache_program(VkDevice device, VkPipelineCache cache, driver_program *program);
