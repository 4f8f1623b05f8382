/* A C interface to Draco's decoder. A damaged file can crash it, so it belongs in a process of its own. */
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef struct draco_attribute {
    uint32_t id;
    uint32_t component_type; /* glTF's code */
    uint32_t component_count;
} draco_attribute;

/* What the answer starts with. It is zeroed for damaged data. */
typedef struct draco_counts {
    uint32_t vertices, indices;
} draco_counts;

#ifdef __cplusplus
extern "C"
#endif
    /* Writes the counts, the indices in 32 bits each, and then each attribute's values with no gaps. It stops
     * early at an attribute that the mesh lacks. */
    void
    draco_decode(const void *data, size_t size, const draco_attribute *attributes, size_t count, FILE *out);
