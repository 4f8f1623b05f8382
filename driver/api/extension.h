/* The extensions that the driver has. */
#pragma once

#include "driver/api/api.h"

typedef enum driver_extension {
    DRIVER_CORE, /* always enabled */
#define EXTENSION(name, revision, level) DRIVER_##name,
#include "driver/api/extensions.def"
#undef EXTENSION
    DRIVER_EXTENSION_COUNT
} driver_extension;

typedef struct driver_extensions {
    bool enabled[DRIVER_EXTENSION_COUNT];
} driver_extensions;

bool driver_extension_is_of_device(driver_extension extension);

/* Adds the named instance or device extensions to `set`. Returns the first name that is not one, or NULL. */
const char *driver_enable_extensions(driver_extensions *set, bool of_device, const char *const *names,
                                     uint32_t count);
