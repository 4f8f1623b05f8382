/* Choosing a driver, and passing it its settings. */
#pragma once

#include "cli/options.h"
#include "demo/render/device.h"

typedef struct driver_options {
    const char *profile;
    uint32_t threads; /* 0 for the default */
} driver_options;

/* --profile and --threads. */
extern const option driver_option_table[];

/* Puts the options in the environment, where drivers look for them, and checks what was there already. */
bool driver_configure(const driver_options *options, tw_error *error);

/* Does that, then opens a DEVICE as the command line spells it. NULL on failure. */
device *driver_open(const char *spelling, const driver_options *options, tw_error *error);
