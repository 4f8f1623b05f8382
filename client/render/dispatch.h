/* One dispatch of a compute shader on any Vulkan device, with buffers and images that the host holds. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "client/glsl/glsl.h"
#include "client/render/device.h"

/* The dispatch changes `data` in place. */
typedef struct dispatch_binding {
    uint32_t binding; /* in set 0 */
    uint8_t *data;
    size_t size; /* of a buffer, or of an image's row with its padding */

    VkFormat format; /* 0 for a buffer */
    uint32_t width, height, texel_size;
    bool is_filtered; /* linearly, where it is sampled */
} dispatch_binding;

typedef struct dispatch_job {
    glsl_spirv shader; /* valid, with the entry point `main` */
    uint32_t groups[3];
    const void *push_constants;
    uint32_t push_size;
    const dispatch_binding *bindings;
    uint32_t binding_count;
} dispatch_job;

bool device_dispatch(device *d, const dispatch_job *job, tw_error *error);
