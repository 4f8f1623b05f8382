/* Opens the device that --device names, which may be "tilewave", "profile:NAME", "target:gfx1100", "gpu", a
 * driver's manifest, or part of a device's name. The user's text is called the spelling. */
#pragma once

#include "base/os/overwrite.h"
#include "client/render/device.h"
#include "client/setup/environment.h"
#include "ir/profile/profile.h"

#define DEVICE_SIMULATOR "target:gfx1100"

/* The NAME of target:NAME, or NULL. */
const char *device_target(const char *spelling);

/* Calls device_configure, then opens a DEVICE as the command line spells it. NULL on failure. */
device *device_open_named(const char *spelling, const device_options *options, tw_error *error);

/* The profile that Tilewave has when device_open_named has opened it under that spelling. */
ir_profile_spelling device_profile(const char *spelling);

/* Whether the device is Tilewave's, however it was spelled. */
bool device_is_tilewave(const device_info *info);

/* Records whether --profile and --threads have had an effect on any of the devices that a command opened. */
typedef struct device_option_use {
    bool profile, threads, target;
} device_option_use;

void device_note_option_use(device_option_use *option_use, const char *spelling, const device_info *info);
/* Fails if one of those options was given, but had no effect on any device. */
bool device_check_option_use(const device_option_use *option_use, const device_options *options,
                             tw_error *error);
/* Like device_open_named, for a command that opens only one device. It also fails if that device ignores
 * one of the options. */
device *device_open_sole(const char *spelling, const device_options *options, tw_error *error);

/* Declares the manifest and the profiles' files as inputs. Call it before any device is opened, which
 * rewrites TILEWAVE_PROFILE. */
bool device_declare_files(overwrite_check *check, const char *spelling, const device_options *options,
                          tw_error *error);
