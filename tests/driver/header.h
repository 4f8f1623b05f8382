/* Lists that tests take from the installed vulkan_core.h, so that they owe nothing to the driver's own
 * tables. */
#pragma once

#include "tests/driver/gpu.h"

/* The header's text for Vulkan 1.0, which ends where 1.1 starts. */
char *header_read_version_1_0(arena *a);
