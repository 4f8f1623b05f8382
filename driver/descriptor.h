/* Descriptor sets: flat arrays of the rasterizer's descriptors. */
#pragma once

#include "driver/device.h"

/* Which of a VkWriteDescriptorSet's arrays a descriptor type reads, and what it takes from it. */
typedef struct driver_descriptor_kind {
    bool buffer, dynamic, view, sampler, texels;
} driver_descriptor_kind;

typedef struct driver_binding {
    uint32_t number;
    uint32_t first, count;       /* in the set's descriptors */
    uint32_t first_offset;       /* in the set's dynamic offsets */
    driver_descriptor_kind kind; /* immutable samplers are not written, so `sampler` is false for them */
} driver_binding;

/* A layout is a set in its initial state. Allocating a set copies it, so the layout need not outlive it.
 * Bindings and descriptors are in the order of the binding numbers, and follow the struct in its memory. */
typedef struct driver_set {
    uint32_t binding_count, descriptor_count, offset_count;
    driver_binding *bindings;
    raster_descriptor *descriptors;
} driver_set;

struct VkDescriptorSet_T {
    LIST_ENTRY(VkDescriptorSet_T) link;
    driver_set contents;
};

typedef struct driver_bound_set {
    const driver_set *set; /* NULL when none is bound */
    const uint32_t *offsets;
} driver_bound_set;

/* Writes the `wanted.count` descriptors that a shader reads from a binding; zeroed ones for any that the set
 * lacks. */
void driver_gather_descriptors(driver_bound_set bound, raster_binding wanted, raster_descriptor *out);
