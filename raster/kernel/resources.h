/* Which descriptors and push constants a program's shaders use. */
#pragma once

#include "ir/spirv/spirv.h"

enum {
    RASTER_MAX_INLINED_TEXTURES = 64 /* of one program; ops on any others call routines */
};

/* An image or sampler whose element is known, so that its state can be in a kernel's key. */
typedef struct raster_texture_slot {
    uint32_t binding; /* among the program's */
    uint32_t element;
} raster_texture_slot;

typedef struct raster_resources {
    ARRAY(ir_binding) bindings;
    raster_texture_slot textures[RASTER_MAX_INLINED_TEXTURES];
    uint32_t texture_count;
    uint32_t push_size; /* no shader reads past it */
} raster_resources;

/* Adds what an instruction uses, with memory from `a`. Returns a bit for each texture that it can inline.
 * Call it in ir_try. */
uint64_t raster_resources_add(raster_resources *resources, arena *a, const ir_instr *instr);

/* The index of a `resource`'s binding among the program's. */
uint32_t raster_binding_index(const raster_resources *resources, const ir_instr *resource);
/* Whether each descriptor of an image op has a slot among those with a bit in `slots`. */
bool raster_has_textures(const raster_resources *resources, uint64_t slots, const ir_instr *instr);
/* The slot of an image op's descriptor, or `texture_count` if it has none. */
uint32_t raster_texture_index(const raster_resources *resources, const ir_instr *descriptor);
