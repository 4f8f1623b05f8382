/* The settings that a driver takes from the environment. */
#pragma once

#include "cli/options.h"

typedef struct driver_options {
    const char *profile;
    uint32_t threads; /* 0 for the default */
} driver_options;

/* --profile and --threads. */
extern const option driver_option_table[];

/* Puts the options in the environment, where drivers look for them, and checks what was there already. */
bool driver_configure(const driver_options *options, tw_error *error);
