/* The extensions that the driver has. */
#pragma once

#include "driver/api.h"

/* X(name, revision, whether it extends the device rather than the instance) */
#define DRIVER_EXTENSIONS(X)                         \
    X(EXT_debug_utils, 2, false)                     \
    X(KHR_get_physical_device_properties2, 2, false) \
    X(EXT_4444_formats, 1, true)                     \
    X(KHR_driver_properties, 1, true)                \
    X(KHR_maintenance1, 2, true)                     \
    X(KHR_sampler_mirror_clamp_to_edge, 3, true)     \
    X(KHR_storage_buffer_storage_class, 1, true)

typedef enum driver_extension {
    DRIVER_CORE, /* always enabled */
#define X(name, revision, of_device) DRIVER_##name,
    DRIVER_EXTENSIONS(X)
#undef X
    DRIVER_EXTENSION_COUNT
} driver_extension;

typedef struct driver_extensions {
    bool enabled[DRIVER_EXTENSION_COUNT];
} driver_extensions;

bool driver_extension_is_of_device(driver_extension extension);

/* Adds the named instance or device extensions to `set`. Returns the first name that is not one, or NULL. */
const char *driver_enable_extensions(driver_extensions *set, bool of_device, const char *const *names,
                                     uint32_t count);
