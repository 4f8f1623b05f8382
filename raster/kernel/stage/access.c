/* Reaches a shader's resources through the draw's raster_uniforms. Buffer accesses get bounds checks from
 * ir/shader/bounded.h. An image op is inlined if its descriptors have their state in the kernel's key, and
 * otherwise becomes a call to a sampler function. */
#include "raster/kernel/stage/access.h"

#include "ir/shader/bounded.h"
#include "raster/kernel/sampler/sample.h"
#include "raster/kernel/sampler/storage.h"
#include "raster/kernel/sampler/ycbcr.h"
#include "raster/kernel/stage/sampler_function.h"
#include "raster/resource/ycbcr.h"

static ir_instr *load_push_constant(raster_builder *builder, const ir_instr *load)
{
    ir_builder *b = &builder->b;
    ir_instr *address =
        raster_read(b, IR_I64, builder->uniforms, NULL, offsetof(raster_uniforms, push_constants));
    return raster_read(b, load->type, address, ir_bounded_offset(b, load, RASTER_MAX_PUSH_BYTES), 0);
}

ir_instr *raster_descriptor_address(raster_builder *builder, const ir_instr *resource)
{
    ir_builder *b = &builder->b;
    ir_instr *arrays =
        raster_read(b, IR_I64, builder->uniforms, NULL, offsetof(raster_uniforms, descriptors));
    size_t array = raster_binding_index(&builder->source->linkage->resources, resource) *
                   sizeof(raster_descriptor_array);
    ir_instr *first = raster_read(b, IR_I64, arrays, NULL, array + offsetof(raster_descriptor_array, first));
    if (resource->imm[2] <= 1)
        return first;
    ir_instr *count = raster_read(b, IR_I32, arrays, NULL, array + offsetof(raster_descriptor_array, count));
    ir_instr *element = ir_umin(b, ir_bounded_element(b, resource), raster_add_imm(b, count, -1));
    return ir_iadd(b, first, ir_uconvert(b, IR_I64, raster_mul_imm(b, element, sizeof(raster_descriptor))));
}

/* The address and size of the buffer that an op accesses. A descriptor that comes through a phi may be
 * garbage in an inactive lane, so only loads through a direct `resource` are marked as safe. */
static ir_span buffer_of(ir_builder *b, const ir_instr *access)
{
    ir_instr *descriptor = ir_source(access, 0);
    unsigned flags = IR_READ_ONLY | (descriptor->op == IR_OP_RESOURCE ? IR_SAFE : 0);
    ir_instr *address = ir_load(b, IR_I64, descriptor, NULL, offsetof(raster_descriptor, address), flags);
    return (ir_span){address, ir_load(b, IR_I32, descriptor, NULL, offsetof(raster_descriptor, size), flags)};
}

static ir_instr *load_buffer(raster_builder *builder, const ir_instr *load)
{
    ir_instr *value = ir_bounded_load(&builder->b, load, buffer_of(&builder->b, load), builder->zeros,
                                      builder->source->shader->writes_buffers);
    if (ir_may_be_stale(ir_source(load, 0)))
        value->flags &= ~IR_SAFE;
    return value;
}

static ir_instr *write_buffer(raster_builder *builder, const ir_instr *write)
{
    ir_instr *allowed = raster_builder_may_write(builder);
    return ir_bounded_write(&builder->b, write, buffer_of(&builder->b, write), allowed);
}

static const raster_texture_key *key_of(const raster_kernel_source *source, const ir_instr *descriptor)
{
    return &source->key->textures[raster_texture_index(&source->linkage->resources, descriptor)];
}

static ir_instr *access_storage(raster_builder *builder, const ir_instr *access, VkFormat format)
{
    ir_builder *b = &builder->b;
    raster_storage image = {
        .format = raster_format_get(format),
        .view = raster_read(b, IR_I64, ir_source(access, 0), NULL, offsetof(raster_descriptor, view)),
        .is_read_only = !builder->source->shader->writes_buffers,
    };
    image.may_write = raster_builder_may_write(builder);
    return raster_build_storage_op(b, &image, access);
}

/* Guesses how the lanes are laid out over the image, for the shared-footprint filter. Fragment lanes are 2x2
 * quads. A compute shader is assumed to map its local x and y to texels, so that four lanes in a row are
 * 4x1. */
static raster_lane_grid find_lane_grid(raster_builder *builder)
{
    ir_builder *b = &builder->b;
    const ir_module *module = builder->source->shader->module;
    if (builder->pixel[0])
        return (raster_lane_grid){{builder->pixel[0], builder->pixel[1]}, .quad_columns = RASTER_QUAD_SIZE};
    if (module->info.stage != IR_STAGE_COMPUTE || module->info.workgroup_size[0] % RASTER_QUAD_PIXELS)
        return (raster_lane_grid){0};
    ir_instr *lane = raster_nullary(b, IR_OP_LANE_ID), *row = ir_i32(b, module->info.workgroup_size[0]);
    return (raster_lane_grid){{ir_urem(b, lane, row), ir_udiv(b, lane, row)},
                              .quad_columns = RASTER_QUAD_PIXELS};
}

/* An op whose descriptor lacks the view or the sampler that it needs reads zeros and writes nothing. */
static ir_instr *access_image(raster_builder *builder, const ir_instr *instr)
{
    const raster_kernel_source *source = builder->source;
    if (source->key->calls_sampler_functions ||
        !raster_has_textures(&source->linkage->resources, source->shader->textures, instr))
        return raster_call_sampler_function(builder, instr);
    VkFormat format = key_of(source, ir_source(instr, 0))->format;
    bool is_storage = ir_has_trait(instr, IR_READS | IR_WRITES),
         is_planar = !is_storage && raster_planar_format_get(format);
    if ((!raster_format_get(format) && !is_planar) ||
        (ir_descriptor_count(instr->op) == 2 && !key_of(source, ir_source(instr, 1))->has_sampler))
        return instr->type ? ir_const_bits(&builder->b, instr->type, 0) : NULL;
    if (is_storage)
        return access_storage(builder, instr, format);
    const ir_instr *sampler = ir_source(instr, ir_descriptor_count(instr->op) - 1);
    ir_instr *view =
        raster_read(&builder->b, IR_I64, ir_source(instr, 0), NULL, offsetof(raster_descriptor, view));
    return (is_planar ? raster_build_ycbcr_op
                      : raster_build_image_op)(&builder->b, instr, view, key_of(source, ir_source(instr, 0)),
                                               key_of(source, sampler), find_lane_grid(builder));
}

ir_instr *raster_build_access(raster_builder *builder, const ir_instr *instr)
{
    switch (instr->op) {
    case IR_OP_LOAD_PUSH:
        return load_push_constant(builder, instr);
    case IR_OP_LOAD_BUFFER:
        return load_buffer(builder, instr);
    case IR_OP_STORE_BUFFER:
    case IR_OP_ATOMIC_BUFFER:
        return write_buffer(builder, instr);
    case IR_OP_BUFFER_SIZE:
        return buffer_of(&builder->b, instr).size;
    default:
        return access_image(builder, instr);
    }
}
