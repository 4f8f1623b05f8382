/* Lists that tests take from the installed vulkan_core.h, so that they owe nothing to the driver's own
 * tables. */
#pragma once

#include "tests/driver/gpu.h"

/* The header's text up to where a version or an extension, such as "VK_VERSION_1_1", starts. */
char *header_read_before(arena *a, const char *part);
