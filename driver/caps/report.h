/* A device report: what a real GPU offers, as a file from vulkan.gpuinfo.org or from `vulkaninfo --json`. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* Both kinds of file are brought into one shape: four objects, which are flat but for the last. */
typedef struct driver_report {
    json_t *features, *properties; /* by the names of the fields of driver_features and driver_properties */
    json_t *extensions;            /* by name */
    json_t *formats;               /* by name or by number: objects with the members of VkFormatProperties */
} driver_report;

bool driver_read_report(const char *path, driver_report *report, tw_error *error);
void driver_free_report(driver_report *report);

/* The reports write a number in many ways: as itself, as a boolean, as a string of decimal or hexadecimal
 * digits, or as a list of the names of its bits. False for anything else, and for NULL. */
bool driver_report_number(const json_t *value, double *number);
