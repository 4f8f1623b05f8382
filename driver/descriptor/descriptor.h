/* Descriptor sets and their layouts. A set is a flat array of the rasterizer's descriptors, which kernels
 * read in place, and a table that says where each binding starts in that array. */
#pragma once

#include "driver/caps/caps.h"
#include "driver/core/device.h"

/* Which parts of a VkWriteDescriptorSet a descriptor type uses. */
typedef struct driver_descriptor_kind {
    bool buffer, view, sampler, texels;
    bool dynamic; /* a buffer that has an offset added when its set is bound */
    bool bytes;   /* an inline uniform block: one buffer descriptor, for memory in the set itself */
} driver_descriptor_kind;

/* A mutable descriptor has no kind of its own. Every descriptor has room for any type, so it needs none. */
driver_descriptor_kind driver_kind_of(VkDescriptorType type);

typedef struct driver_binding {
    uint32_t number;
    uint32_t count;         /* descriptors, or bytes for an inline uniform block */
    uint32_t first;         /* index in the set's descriptors */
    uint32_t first_sampler; /* index in the layout's immutable samplers */
    driver_descriptor_kind kind;
    bool has_immutable_samplers, is_partially_bound, has_variable_count;
} driver_binding;

/* Bindings are sorted by number. Their descriptors are in the same order, except that dynamic buffers come
 * first, so that binding a set can copy those as one range. Any object that needs a layout keeps a copy,
 * because the application may destroy the layout at any time. */
typedef struct driver_layout {
    uint32_t binding_count, sampler_count, dynamic_count;
    uint32_t descriptor_count, byte_count; /* without the elements or bytes of a variable count */
    const driver_binding *bindings;
    const raster_sampler *const *samplers;
} driver_layout;

struct VkDescriptorSetLayout_T {
    driver_layout contents;
    bool is_push_layout;
};

struct VkPipelineLayout_T {
    driver_layout pushed; /* of its set of push descriptors, if any */
    ir_binding *partial_bindings;
    uint32_t partial_binding_count;
};

/* Returns the number of partially bound bindings in some set layouts, which may be null, and lists them in
 * `out` unless that is NULL. */
uint32_t driver_find_partial_bindings(const VkDescriptorSetLayout *sets, uint32_t set_count, ir_binding *out);

typedef struct driver_set {
    uint32_t binding_count, descriptor_count, dynamic_count;
    driver_binding *bindings;
    raster_descriptor *descriptors;
} driver_set;

struct VkDescriptorSet_T {
    LIST_ENTRY(VkDescriptorSet_T) link;
    uint64_t cost; /* what the set takes from its pool's descriptors_left */
    driver_set contents;
};

typedef struct driver_bound_set {
    const driver_set *set;            /* NULL when none is bound */
    const raster_descriptor *dynamic; /* copies of the dynamic buffers, with their offsets added */
} driver_bound_set;

/* Returns NULL if there is no binding with that number. Bindings are usually numbered from 0 without gaps, so
 * the number is tried as an index before a binary search. */
static inline const driver_binding *driver_find_binding(const driver_binding *bindings, uint32_t count,
                                                        uint32_t number)
{
    if (number < count && bindings[number].number == number)
        return &bindings[number];
    for (uint32_t low = 0, high = MIN(count, number); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (bindings[middle].number == number)
            return &bindings[middle];
        if (bindings[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Returns the bytes that a set's arrays need. `variable_count` matters only if the last binding has a
 * variable descriptor count. */
size_t driver_set_size(const driver_layout *layout, uint32_t variable_count);
/* Builds a set in zeroed `memory` of driver_set_size bytes. Its descriptors start as null, apart from
 * immutable samplers. If `previous` is not NULL and has the same bindings, they start as copies of its
 * descriptors, as push descriptors require. */
driver_set driver_set_create(const driver_layout *layout, uint32_t variable_count, const driver_set *previous,
                             void *memory);

/* These two update `set`, whichever set the write or the template names. */
void driver_write_set(const driver_set *set, const VkWriteDescriptorSet *write);
void driver_apply_template(const driver_set *set, VkDescriptorUpdateTemplate update, const void *data);
/* The bind point of a template for push descriptors. */
VkPipelineBindPoint driver_template_bind_point(VkDescriptorUpdateTemplate update);
