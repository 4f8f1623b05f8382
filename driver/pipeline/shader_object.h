/* VK_EXT_shader_object. Shader objects are linked when a draw or dispatch first uses them together. */
#pragma once

#include "driver/pipeline/program.h"

struct VkShaderEXT_T {
    driver_shader *shader; /* a reference */
};

/* Returns the program of these objects' shaders, which lasts until one of the objects is destroyed. NULL,
 * with the reason, if they cannot be linked. */
raster_program *driver_link_objects(VkDevice device, const driver_shaders *shaders, tw_error *error);
