/* One shader, as pipelines and shader objects take it: its SPIR-V, entry point and specialization. A pipeline
 * library or a shader object keeps its shaders optimized, so that linking them later is quick. */
#pragma once

#include "base/arena.h"
#include "base/digest.h"
#include "driver/core/device.h"

typedef struct driver_shader {
    raster_shader_code code;
    digest key; /* of all that goes into compiling it */
    arena memory;
    _Atomic size_t references;
} driver_shader;

/* The shaders of a draw or a dispatch, by stage. NULL for one that is absent. */
typedef struct driver_shaders {
    driver_shader *stages[IR_STAGE_COUNT];
} driver_shaders;

/* IR_STAGE_KERNEL for a stage that is not supported. */
ir_stage driver_stage_of(VkShaderStageFlagBits bit);
VkShaderStageFlagBits driver_stage_bit(ir_stage stage);

/* Makes a shader with one reference from a copy of `source`, whose specializations `constants` replaces
 * unless it is NULL. Errors are logged, by this function and the next. */
VkResult driver_create_shader(VkDevice device, const ir_spirv_source *source,
                              const VkSpecializationInfo *constants, driver_shader **out);
/* Call it before any other thread has the shader. */
VkResult driver_precompile_shader(VkDevice device, driver_shader *shader);

/* These two take NULL. */
driver_shader *driver_retain_shader(driver_shader *shader);
void driver_release_shader(driver_shader *shader);

/* The SPIR-V of a pipeline's stage, from its module or its pNext chain. It has no words if neither has any.
 */
ir_spirv_source driver_stage_source(const VkPipelineShaderStageCreateInfo *info);
