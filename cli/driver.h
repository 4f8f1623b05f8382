/* Choosing a driver, and passing it its settings. */
#pragma once

#include "cli/driver_options.h"
#include "demo/render/device.h"

/* Calls driver_configure, then opens a DEVICE as the command line spells it. NULL on failure. */
device *driver_open(const char *spelling, const driver_options *options, tw_error *error);
