/* Descriptor sets: flat arrays of the rasterizer's descriptors, which kernels read in place. */
#pragma once

#include "driver/caps/caps.h"
#include "driver/core/device.h"

/* What a descriptor type takes from a write. */
typedef struct driver_descriptor_kind {
    bool buffer, view, sampler, texels;
    bool dynamic; /* a buffer that has an offset added when its set is bound */
    bool bytes;   /* an inline uniform block: one buffer descriptor, for memory in the set itself */
} driver_descriptor_kind;

typedef struct driver_binding {
    uint32_t number;
    uint32_t count;         /* as Vulkan counts: bytes for an inline block */
    uint32_t first;         /* in the set's descriptors */
    uint32_t first_sampler; /* in the layout's immutable samplers */
    driver_descriptor_kind kind;
    bool has_immutable_samplers, is_partially_bound, has_variable_count;
} driver_binding;

/* Bindings are in the order of their numbers. So are their descriptors, except that the dynamic ones come
 * first. Whatever needs a layout copies it, since the application may destroy it at any time. */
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

typedef struct driver_set {
    uint32_t binding_count, descriptor_count, dynamic_count;
    driver_binding *bindings;
    raster_descriptor *descriptors;
} driver_set;

struct VkDescriptorSet_T {
    LIST_ENTRY(VkDescriptorSet_T) link;
    uint64_t cost; /* to its pool */
    driver_set contents;
};

typedef struct driver_bound_set {
    const driver_set *set;            /* NULL when none is bound */
    const raster_descriptor *dynamic; /* copies, with their offsets added */
} driver_bound_set;

/* NULL if there is no binding with that number. */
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

/* The memory for a set's arrays. `variable_count` matters only if the last binding has one. */
size_t driver_set_size(const driver_layout *layout, uint32_t variable_count);
/* Makes a set in that much zeroed memory. Its descriptors are null, but for the immutable samplers. Where
 * `previous` is not NULL and has the same bindings, they start as its own instead. */
driver_set driver_set_create(const driver_layout *layout, uint32_t variable_count, const driver_set *previous,
                             void *memory);

/* These two ignore the set that the write or the template was made for. */
void driver_write_set(const driver_set *set, const VkWriteDescriptorSet *write);
void driver_apply_template(const driver_set *set, VkDescriptorUpdateTemplate update, const void *data);
/* For a template of push descriptors. */
VkPipelineBindPoint driver_template_bind_point(VkDescriptorUpdateTemplate update);
