/* Checking the features that an application asks for against those that the device supports. */
#pragma once

#include "base/error.h"
#include "driver/api/api.h"

/* All that Tilewave has. */
extern const driver_features driver_all_features;

/* Collects the requested features in `enabled`, whichever structs name them. Returns false, with the reason,
 * if one is not supported. */
bool driver_enable_features(const driver_features *supported, const VkDeviceCreateInfo *info,
                            driver_features *enabled, tw_error *error);
