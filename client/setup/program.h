/* The environment in which another program runs on Tilewave. */
#pragma once

#include "client/setup/environment.h"

/* Makes Tilewave the only Vulkan driver of this process's children, and with `sends_opengl` their OpenGL
 * driver too. */
bool program_configure(const device_options *options, bool sends_opengl, tw_error *error);
