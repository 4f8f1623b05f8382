/* Records which descriptors and push constants a program's shaders use.
 *
 * An image op is "inlined" when its sampling code is generated inside the kernel, for the format and sampler
 * state that the kernel's key holds. That needs a descriptor that is known before the draw runs, and each
 * such descriptor gets a texture slot. Other image ops call sampler functions; see stage/sampler_function.h.
 */
#pragma once

#include "ir/spirv/spirv.h"
#include "raster/resource/descriptor.h"

enum {
    RASTER_MAX_INLINED_TEXTURES = 64 /* the texture slots of one program */
};

/* An image or sampler descriptor whose array index is a constant, so that its state can be in a kernel's
 * key. */
typedef struct raster_texture_slot {
    uint32_t binding; /* an index into raster_resources.bindings */
    uint32_t element;
} raster_texture_slot;

/* `descriptors` has an array for each binding. An empty one reads as null. */
static inline const raster_descriptor *raster_texture_descriptor(raster_texture_slot slot,
                                                                 const raster_descriptor_array *descriptors)
{
    static const raster_descriptor null;
    raster_descriptor_array array = descriptors[slot.binding];
    return array.count ? &array.first[MIN(slot.element, array.count - 1)] : &null;
}

/* The memory that a shader may read, or that it may write. */
typedef struct raster_accesses {
    uint64_t buffers;  /* a bit for each binding */
    uint64_t textures; /* a bit for each texture slot */
    bool anywhere;     /* through an address, or a descriptor that has no such bit */
} raster_accesses;

typedef struct raster_resources {
    ARRAY(ir_binding) bindings;
    raster_texture_slot textures[RASTER_MAX_INLINED_TEXTURES];
    uint32_t texture_count;
    uint32_t push_size; /* no shader reads push constants past this many bytes */
} raster_resources;

/* Records what an instruction uses, with memory from `a`. For an image op that can be inlined, returns a bit
 * for each of its texture slots, and otherwise 0. Call it in ir_try. */
uint64_t raster_resources_add(raster_resources *resources, arena *a, const ir_instr *instr);

/* Adds what a load, store, atomic or image op touches. raster_resources_add must have seen it. */
void raster_accesses_add(raster_accesses *accesses, const raster_resources *resources, const ir_instr *instr);

/* The index in `bindings` of the binding that a `resource` op names, or their count if it is not there. */
uint32_t raster_binding_index(const raster_resources *resources, const ir_instr *resource);
/* Whether an image op can be inlined: each of its descriptors has a slot, whose bit is set in `slots`. */
bool raster_has_textures(const raster_resources *resources, uint64_t slots, const ir_instr *instr);
/* The slot of an image op's descriptor, or `texture_count` if it has none. */
uint32_t raster_texture_index(const raster_resources *resources, const ir_instr *descriptor);
