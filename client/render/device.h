/* A Vulkan device that any number of scenes can be drawn on, one after another. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct device device;

/* Which device to open. With nothing set, the first that the loader lists. */
typedef struct device_choice {
    const char *manifest;  /* the one driver to load, in place of those installed */
    const char *name_part; /* in either case */
    bool hardware;         /* not a CPU */
} device_choice;

typedef struct device_info {
    char name[256];
    const char *kind; /* such as "cpu" or "discrete gpu" */
    char vulkan_version[16];
    uint32_t vendor_id, device_id, driver_version;
} device_info;

/* NULL on failure. It changes the environment for a moment, so no other thread may be using that. */
device *device_open(const device_choice *choice, tw_error *error);
/* Its renderers must have been destroyed. NULL is allowed. */
void device_close(device *d);

const device_info *device_describe(const device *d);

/* The devices that the manifest offers, or with NULL all installed drivers, in the arena. */
bool device_list(arena *a, const char *manifest, device_info **infos, uint32_t *count, tw_error *error);
