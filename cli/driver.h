/* Choosing a driver, and passing it its settings. */
#pragma once

#include "cli/driver_options.h"
#include "demo/render/device.h"
#include "ir/profile.h"

/* Calls driver_configure, then opens a DEVICE as the command line spells it. NULL on failure. */
device *driver_open(const char *spelling, const driver_options *options, tw_error *error);

/* The profile that Tilewave has when driver_open has opened it under that spelling. */
ir_profile_spelling driver_profile(const char *spelling);
