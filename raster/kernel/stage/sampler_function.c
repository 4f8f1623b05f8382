/* Builds both sides of a call to a sampler function.
 *
 * In the calling kernel, the image op becomes an `invoke` of the C function in
 * raster_uniforms.run_sampler_function. The op's signature is stored in the kernel as constant data, and its
 * sources are passed in memory as "rows": one row for each component, with a value for each lane. The C
 * function groups the lanes by descriptor, and for each group calls the sampler function for that signature
 * and texture key.
 *
 * The sampler function is built as a shader of one instruction: it loads the arguments from the rows, does
 * the op, and stores the result. That shader goes through the ordinary kernel builder with the texture key
 * known, so the op is inlined there by the same code as anywhere else, and gives the same bits.
 *
 * For example, texture(textures[i], uv) on a 2D image has these rows:
 *
 *   0 to 3   the result's red, green, blue and alpha
 *   4, 5     the addresses of the image's descriptor and of the sampler's
 *   6, 7     u and v
 *
 * The op's texel offset and LOD bias are constant zeros, so they are noted in the signature and get no rows.
 * If `i` has two different values in a wave, there are two calls, and each stores the results of its own
 * lanes.
 */
#include "raster/kernel/stage/sampler_function.h"

#include <assert.h>

#include "ir/invoke.h"

#define PARAM(field) raster_param(b, IR_I64, raster_sampler_function_params, field)

/* Only the constant zero is folded into a signature. An offset or a bias of zero is common and gives shorter
 * code. Folding other constants would only multiply the number of sampler functions. */
static raster_op_signature signature_of(const ir_instr *instr, unsigned width)
{
    assert(instr->source_count <= RASTER_MAX_OP_SOURCES);
    raster_op_signature s = {.op = instr->op,
                             .type = instr->type,
                             .flags = instr->flags,
                             .width = width,
                             .source_count = instr->source_count};
    memcpy(s.imm, instr->imm, sizeof s.imm);
    for (unsigned i = 0; i < instr->source_count; i++) {
        s.source_types[i] = ir_source(instr, i)->type;
        if (i >= ir_descriptor_count(instr->op) && ir_is_zero(ir_source(instr, i)))
            s.zeros |= 1u << i;
    }
    raster_hash_signature(&s);
    return s;
}

static ir_instr *emit_invoke(raster_builder *builder, const ir_instr *instr)
{
    ir_builder *b = &builder->b;
    ir_module *module = b->fn->module;
    raster_op_signature signature = signature_of(instr, builder->source->width);
    array_push(module->arena, &module->tables,
               (ir_table){arena_copy(module->arena, &signature, sizeof signature), sizeof signature});

    ir_instr *sources[IR_INVOKE_MAX_SOURCES];
    unsigned count = 0;
    sources[count++] =
        raster_read(b, IR_I64, builder->uniforms, NULL, offsetof(raster_uniforms, run_sampler_function));
    sources[count++] =
        raster_read(b, IR_I64, builder->uniforms, NULL, offsetof(raster_uniforms, sampler_functions));
    sources[count++] = ir_emit_imm(b, IR_OP_TABLE, IR_I64, (uint32_t)module->tables.count - 1);
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!(signature.zeros >> i & 1))
            sources[count++] = ir_source(instr, i);
    }
    return ir_emit_array(b, IR_OP_INVOKE, instr->type ? instr->type : IR_I32, count, sources);
}

ir_instr *raster_call_sampler_function(raster_builder *builder, const ir_instr *instr)
{
    ir_builder *b = &builder->b;
    /* Helper lanes must not write to images, so they skip a call that does. */
    ir_instr *allowed = ir_has_trait(instr, IR_WRITES) ? raster_builder_may_write(builder) : NULL;
    ir_instr *if_allowed = allowed ? ir_begin_if(b, allowed) : NULL;
    ir_instr *value = emit_invoke(builder, instr);
    if (if_allowed)
        ir_end(b, if_allowed);
    if (!instr->type)
        return NULL;
    return if_allowed ? ir_if_phi(b, if_allowed, value, ir_const_bits(b, value->type, 0)) : value;
}

/* Whether the lane's bit is set in the mask of 32-bit words at the address `words`. The shift relies on the
 * IR taking its count modulo 32. */
static ir_instr *has_lane(ir_builder *b, ir_instr *words, unsigned width)
{
    ir_instr *lane = raster_nullary(b, IR_OP_LANE_ID), *bits = raster_read(b, IR_I32, words, NULL, 0);
    for (unsigned first = 32; first < width; first += 32)
        bits = ir_select(b, ir_ult(b, lane, ir_i32(b, first)), bits,
                         raster_read(b, IR_I32, words, NULL, first / 8));
    return ir_ine(b, raster_and_imm(b, ir_ushr(b, bits, lane), 1), ir_i32(b, 0));
}

/* The byte offset of the four values of the lane's quad in a row. */
static ir_instr *quad_offset(ir_builder *b, unsigned row, ir_type scalar, unsigned width)
{
    ir_instr *in_row = raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID),
                                      (size_t)RASTER_QUAD_PIXELS * ir_type_size(scalar));
    return raster_add_imm(b, in_row, (int32_t)(row * width * IR_INVOKE_LANE_ROOM));
}

static ir_instr *load_argument(ir_builder *b, unsigned row, ir_type type, unsigned width)
{
    ir_type scalar = ir_type_scalar(type);
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(type); c++)
        components[c] =
            ir_emit(b, IR_OP_LOAD_QUAD, scalar, PARAM(rows), quad_offset(b, row + c, scalar, width));
    return ir_vec(b, ir_type_count(type), components);
}

/* Rebuilds the image op from its signature. Its descriptors are bindings 0 and 1, and its other sources come
 * from the rows after those of the result. */
static ir_instr *emit_op(ir_builder *b, const raster_op_signature *s)
{
    ir_instr *sources[RASTER_MAX_OP_SOURCES];
    for (unsigned i = 0, row = IR_MAX_COMPONENTS; i < s->source_count; i++) {
        if (s->zeros >> i & 1) {
            sources[i] = ir_const_bits(b, s->source_types[i], 0);
            continue;
        }
        if (i < ir_descriptor_count(s->op)) {
            sources[i] = ir_emit(b, IR_OP_RESOURCE, IR_I64, ir_i32(b, 0));
            sources[i]->imm[1] = i;
        } else {
            sources[i] = load_argument(b, row, s->source_types[i], s->width);
        }
        row += ir_type_count(s->source_types[i]);
    }
    ir_instr *instr = ir_emit_array(b, s->op, s->type, s->source_count, sources);
    memcpy(instr->imm, s->imm, sizeof instr->imm);
    instr->flags = s->flags;
    return instr;
}

static ir_module *build_shader(arena *a, arena *scratch, const raster_op_signature *s)
{
    ir_module *module = ir_module_create(a, scratch, IR_STAGE_KERNEL);
    ir_builder builder = ir_builder_at_end(ir_function_create(module, "main")), *b = &builder;
    ir_instr *runs = ir_begin_if(b, has_lane(b, PARAM(running), s->width));
    ir_instr *value = emit_op(b, s), *is_chosen = has_lane(b, PARAM(chosen), s->width);
    for (unsigned c = 0; s->type && c < ir_type_count(s->type); c++) {
        ir_instr *offset = quad_offset(b, c, ir_type_scalar(s->type), s->width);
        ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, PARAM(rows), offset, ir_extract(b, value, c), is_chosen);
    }
    ir_end(b, runs);
    ir_break(b, b->fn->root);
    return module;
}

ir_module *raster_build_sampler_function(arena *a, arena *scratch, const raster_sampler_function_key *key,
                                         const ir_profile *profile)
{
    ir_module *module = build_shader(a, scratch, &key->signature);
    module->profile = profile;
    raster_shader shader = {.module = module, .writes_buffers = true};
    raster_linkage *linkage = arena_new(a, raster_linkage);
    ir_foreach_nested (instr, ir_entry(module)->root)
        shader.textures |= raster_resources_add(&linkage->resources, a, instr);
    raster_key *kernel_key = arena_new(a, raster_key);
    memcpy(kernel_key->textures, key->textures, sizeof key->textures);

    raster_kernel_source source = {&shader, linkage, kernel_key, key->signature.width};
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, &source, "sampler_function");
    raster_builder_run_shader(&builder, NULL, NULL);
    return raster_builder_end(&builder);
}
