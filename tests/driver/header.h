/* Access to the text of the vulkan_core.h that the project is built with. Tests take their lists of commands
 * and formats from it, so that they do not depend on the driver's own tables. */
#pragma once

#include "tests/driver/gpu.h"

char *header_read(arena *a);
/* The header's text up to where a version or an extension, such as "VK_VERSION_1_1", starts. */
char *header_read_before(arena *a, const char *part);
/* The part of the header that declares an extension's commands. */
char *header_extension(arena *a, const char *header, const char *name);
