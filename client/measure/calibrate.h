/* Measuring the profile of any Vulkan device. */
#pragma once

#include "client/render/device.h"
#include "ir/profile/profile.h"

/* Each trait is `measured`, with a note of what was seen. Where the device does something that no value of a
 * trait describes, that keeps the value of `portable` and is `assumed`. */
bool calibrate(device *d, ir_profile *profile, tw_error *error);
/* The same for a DEVICE as the command line spells it. */
bool calibrate_named(const char *spelling, ir_profile *profile, tw_error *error);
