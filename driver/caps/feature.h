/* Checking the features that an application asks for against those that the device supports. */
#pragma once

#include "base/error.h"
#include "driver/api/api.h"

/* Collects the requested features in `enabled`, whichever structs name them. Returns false, with the reason,
 * if one is not supported. */
bool driver_enable_features(const VkDeviceCreateInfo *info, driver_features *enabled, tw_error *error);
