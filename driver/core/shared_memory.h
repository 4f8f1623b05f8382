/* Memory that another process can map through a file descriptor. */
#pragma once

#include "driver/core/instance.h"

typedef struct driver_shared_memory {
    void *address; /* NULL for none */
    size_t size;
    int file;
} driver_shared_memory;

/* These return false on failure. The first makes zeroed memory, or sets errno. The second takes over `file`
 * if it succeeds. */
bool driver_create_shared_memory(driver_shared_memory *memory, size_t size);
bool driver_import_shared_memory(driver_shared_memory *memory, size_t size, int file);
/* Makes a new descriptor for the caller to own. A failure is logged. */
VkResult driver_export_shared_memory(VkInstance instance, const driver_shared_memory *memory, int *out);
/* Does nothing for none. */
void driver_free_shared_memory(const driver_shared_memory *memory);
