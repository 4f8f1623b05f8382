/* Collects a program's bindings and texture slots in short lists, which are searched linearly. The immediates
 * of a `resource` op are its set, its binding and the length of its array, and its source is the array
 * index. */
#include "raster/kernel/resources.h"

#include "raster/resource/limits.h"

uint32_t raster_binding_index(const raster_resources *resources, const ir_instr *resource)
{
    uint32_t i = 0;
    while (i < resources->bindings.count && (resources->bindings.data[i].set != resource->imm[0] ||
                                             resources->bindings.data[i].binding != resource->imm[1]))
        i++;
    return i;
}

/* A descriptor can have a slot if its array index is a constant. It must also be safe to read: inlined code
 * may load the view before the shader reaches the op, and a partially bound descriptor may name a view that
 * has been destroyed. */
static bool can_inline(const ir_instr *descriptor)
{
    return !ir_may_be_stale(descriptor) && (descriptor->imm[2] <= 1 || ir_is_const(ir_source(descriptor, 0)));
}

static raster_texture_slot slot_of(const raster_resources *resources, const ir_instr *resource)
{
    uint32_t length = resource->imm[2];
    return (raster_texture_slot){raster_binding_index(resources, resource),
                                 length > 1 ? MIN(ir_source(resource, 0)->constant->bits[0], length - 1) : 0};
}

uint32_t raster_texture_index(const raster_resources *resources, const ir_instr *descriptor)
{
    if (!can_inline(descriptor))
        return resources->texture_count;
    raster_texture_slot slot = slot_of(resources, descriptor);
    uint32_t i = 0;
    while (i < resources->texture_count && memcmp(&resources->textures[i], &slot, sizeof slot) != 0)
        i++;
    return i;
}

bool raster_has_textures(const raster_resources *resources, uint64_t slots, const ir_instr *instr)
{
    for (unsigned i = 0; i < ir_descriptor_count(instr->op); i++) {
        uint32_t index = raster_texture_index(resources, ir_source(instr, i));
        if (index == resources->texture_count || !(slots >> index & 1))
            return false;
    }
    return true;
}

static uint64_t add_textures(raster_resources *resources, const ir_instr *instr)
{
    uint64_t slots = 0;
    for (unsigned i = 0; i < ir_descriptor_count(instr->op); i++) {
        const ir_instr *descriptor = ir_source(instr, i);
        uint32_t index = raster_texture_index(resources, descriptor);
        if (!can_inline(descriptor) || index == RASTER_MAX_INLINED_TEXTURES)
            return 0;
        if (index == resources->texture_count)
            resources->textures[resources->texture_count++] = slot_of(resources, descriptor);
        slots |= (uint64_t)1 << index;
    }
    return slots;
}

/* The end of the push constants that a load can reach. With a variable offset, it can reach them all. */
static uint32_t end_of_push(const ir_instr *load)
{
    const ir_instr *offset = ir_source(load, 0);
    return ir_is_const(offset)
               ? MIN(offset->constant->bits[0] + ir_type_size(load->type), RASTER_MAX_PUSH_BYTES)
               : RASTER_MAX_PUSH_BYTES;
}

uint64_t raster_resources_add(raster_resources *resources, arena *a, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD_PUSH)
        resources->push_size = MAX(resources->push_size, end_of_push(instr));
    if (instr->op == IR_OP_RESOURCE && raster_binding_index(resources, instr) == resources->bindings.count)
        array_push(a, &resources->bindings, (ir_binding){instr->imm[0], instr->imm[1]});
    return ir_has_trait(instr, IR_IMAGE) ? add_textures(resources, instr) : 0;
}

void raster_accesses_add(raster_accesses *accesses, const raster_resources *resources, const ir_instr *instr)
{
    const ir_instr *descriptor = ir_descriptor_count(instr->op) ? ir_source(instr, 0) : NULL;
    bool is_image = ir_has_trait(instr, IR_IMAGE);
    size_t count = is_image ? resources->texture_count : MIN(resources->bindings.count, 64);
    size_t index = descriptor && descriptor->op == IR_OP_RESOURCE
                       ? (is_image ? raster_texture_index : raster_binding_index)(resources, descriptor)
                       : count;
    if (index < count)
        *(is_image ? &accesses->textures : &accesses->buffers) |= (uint64_t)1 << index;
    else
        accesses->anywhere = true;
}
