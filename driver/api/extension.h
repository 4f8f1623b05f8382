/* The set of extensions that an instance or a device has enabled. extensions.txt lists those on offer. */
#pragma once

#include "driver/api/tables.h"

typedef struct driver_extensions {
    bool enabled[DRIVER_EXTENSION_COUNT]; /* DRIVER_CORE is always enabled */
} driver_extensions;

/* Adds the named extensions to `set`. Returns the first name that is not an extension of that level, or NULL
 * if all of them are. */
const char *driver_enable_extensions(driver_extensions *set, driver_level level, const char *const *names,
                                     uint32_t count);
