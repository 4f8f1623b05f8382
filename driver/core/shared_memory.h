/* Memory that another process can map through a file descriptor. */
#pragma once

#include "base/util.h"

typedef struct driver_shared_memory {
    void *address; /* NULL for none */
    size_t size;
    int file;
} driver_shared_memory;

/* These return false, with errno set, on failure. The first makes zeroed memory. The second takes over `file`
 * if it succeeds. */
bool driver_create_shared_memory(driver_shared_memory *memory, size_t size);
bool driver_map_shared_memory(driver_shared_memory *memory, size_t size, int file);
/* Does nothing for none. */
void driver_free_shared_memory(const driver_shared_memory *memory);
