/* The profile and the thread count, which Vulkan has no way to pass, and which a driver therefore takes
 * from environment variables. */
#pragma once

#include "base/os/overwrite.h"

typedef struct device_options {
    const char *profile;
    uint32_t threads; /* 0 for the default */
    /* For a device that is a GPU target. */
    bool has_target; /* one of the command's devices is, so the default profile is that GPU's */
    bool exact_math;
    uint32_t wave; /* 0 for the profile's subgroup size */
} device_options;

/* Puts the options in the environment, where drivers look for them, and checks what was there already. */
bool device_configure(const device_options *options, tw_error *error);

/* Declares a profile's file as an input. With a NULL `spelling`, TILEWAVE_PROFILE names the profile. */
bool device_declare_profile(overwrite_check *check, const char *spelling, tw_error *error);
