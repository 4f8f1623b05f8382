/* Lists that tests take from the installed vulkan_core.h, so that they owe nothing to the driver's own
 * tables. */
#pragma once

#include "tests/driver/gpu.h"

char *header_read(arena *a);
/* The header's text up to where a version or an extension, such as "VK_VERSION_1_1", starts. */
char *header_read_before(arena *a, const char *part);
/* The part of the header that declares an extension's commands. */
char *header_extension(arena *a, const char *header, const char *name);
