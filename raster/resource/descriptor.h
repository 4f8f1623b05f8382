/* Descriptors, which stay in their owner's memory while kernels read them. */
#pragma once

#include "raster/resource/texture_key.h"

enum {
    RASTER_MAX_ARRAY_LENGTH = 1 << 24 /* of descriptors */
};

/* The fields that the descriptor's type does not use are zero. A zeroed one is null: it reads as zeros, has
 * no size, and drops writes. */
typedef struct raster_descriptor {
    uint8_t *address; /* of a buffer, with any dynamic offset added */
    uint32_t size;    /* below 2^31 */
    /* Describes the view and the sampler. It is kept here so that choosing a kernel follows no pointer,
     * which could be stale in a descriptor that the shader never uses. */
    raster_texture_key key;
    const raster_view *view;
    const raster_sampler *sampler;
} raster_descriptor;

/* Each of these two sets its half of a combined image sampler, and takes NULL for none. */

static inline void raster_descriptor_set_view(raster_descriptor *descriptor, const raster_view *view)
{
    descriptor->view = view;
    raster_texture_key_set_view(&descriptor->key, view);
}

static inline void raster_descriptor_set_sampler(raster_descriptor *descriptor, const raster_sampler *sampler)
{
    descriptor->sampler = sampler;
    raster_texture_key_set_sampler(&descriptor->key, sampler);
}

/* The elements of one binding. An index past the end means the last, and an empty array reads as null. */
typedef struct raster_descriptor_array {
    const raster_descriptor *first;
    uint32_t count;
} raster_descriptor_array;
