/* `tilewave run --print`: a buffer as an array of a GLSL type, with the layout std430. */
#pragma once

#include "base/util.h"

bool run_print_knows(const char *type);
/* One element to a line. Bytes after the last whole element are left out. */
void run_print(const char *type, const uint8_t *bytes, size_t size);
