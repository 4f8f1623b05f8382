/* Choosing a driver, and passing it its settings. */
#pragma once

#include "cli/driver_options.h"
#include "cli/guard.h"
#include "client/render/device.h"
#include "ir/profile/profile.h"

/* Calls driver_configure, then opens a DEVICE as the command line spells it. NULL on failure. */
device *driver_open(const char *spelling, const driver_options *options, tw_error *error);

/* The profile that Tilewave has when driver_open has opened it under that spelling. */
ir_profile_spelling driver_profile(const char *spelling);

/* Whether the device is Tilewave's, however it was spelled. */
bool driver_is_tilewave(const device_info *info);

/* Which of --profile and --threads some device of a command has taken. */
typedef struct driver_uptake {
    bool profile, threads;
} driver_uptake;

void driver_note_uptake(driver_uptake *uptake, const char *spelling, const device_info *info);
/* Refuses an option that none took. */
bool driver_check_uptake(const driver_uptake *uptake, const driver_options *options, tw_error *error);
/* driver_open for the one device of a command, which has to take the options. */
device *driver_open_alone(const char *spelling, const driver_options *options, tw_error *error);

/* Declares the manifest and the profiles' files as inputs. Call it before any device is opened, which
 * rewrites TILEWAVE_PROFILE. */
bool driver_guard_files(file_guard *g, const char *spelling, const driver_options *options, tw_error *error);
