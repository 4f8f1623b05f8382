/* Tables that answer the structs of a pNext chain from one record.
 *
 * Vulkan offers most features and properties twice: in a struct for a whole version, and in the small struct
 * of the extension that brought them. The fields run in the same order in both, so each struct is a slice of
 * a record that states every value once. */
#pragma once

#include "driver/api/api.h"

typedef struct driver_slice {
    VkStructureType type;
    size_t offset, size; /* in the record */
    const char *name;
} driver_slice;

/* VkPhysicalDevice<name>, whose fields end with `last`, is the part of `record` that starts at `first`. */
#define DRIVER_SLICE(record, name, type, first, last)                                     \
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(record, first),                   \
     offsetof(VkPhysicalDevice##name, last) + sizeof((VkPhysicalDevice##name *)0)->last - \
         sizeof(VkBaseInStructure),                                                       \
     "VkPhysicalDevice" #name}

/* Fills in each struct of the chain that has a slice. */
void driver_answer_chain(void *chain, const void *record, const driver_slice *slices, size_t count);
