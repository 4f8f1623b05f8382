/* The set of extensions that an instance or a device has enabled. extensions.txt lists those on offer. */
#pragma once

#include "driver/api/tables.h"

typedef struct driver_extensions {
    bool enabled[DRIVER_EXTENSION_COUNT]; /* DRIVER_CORE is always enabled */
} driver_extensions;

/* All the extensions that Tilewave has for an instance, or for a device. */
driver_extensions driver_all_extensions(driver_level level);
/* Adds the named extensions to `set`. Returns the first name that is not on offer, or NULL if all of
 * them are. */
const char *driver_enable_extensions(driver_extensions *set, const driver_extensions *offered,
                                     const char *const *names, uint32_t count);
/* Answers a query for the list of extensions. */
VkResult driver_list_extensions(const driver_extensions *offered, const char *layer, uint32_t *count,
                                VkExtensionProperties *out);
