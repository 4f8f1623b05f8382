/* The options that configure a Vulkan device, shared by every subcommand that starts one. */
#pragma once

#include "cli/options/options.h"
#include "client/setup/environment.h"

/* --profile and --threads. The settings of the group are a device_options. */
extern const option device_option_table[];

/* --wave and --exact-math, for the same. */
extern const option gpu_option_table[];
