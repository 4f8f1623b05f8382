/* The shared lowering of loads and stores. The divergence of the address selects the code: one scalar
 * access for the wave, one load for each quad, or a gather or scatter with one access for each lane. */
#include "jit/lower/transpose.h"

LLVMValueRef jit_quad_pointer(const jit_lowering *l, const ir_instr *access, unsigned quad, unsigned extra)
{
    unsigned space = access->flags & IR_READ_ONLY ? l->target->read_only_space : l->target->memory_space;
    LLVMValueRef base = LLVMBuildIntToPtr(l->builder, jit_quad(l, ir_source(access, 0), quad),
                                          LLVMPointerTypeInContext(l->context, space), "");
    LLVMValueRef pointer = jit_offset_pointer(l, base, jit_quad(l, ir_source(access, 1), quad));
    return jit_offset_pointer(l, pointer, jit_i32(l, access->imm[0] + extra));
}

static unsigned component_size(ir_type type)
{
    return ir_type_bits(type) / 8;
}

static LLVMValueRef component_pointer(const jit_lowering *l, LLVMValueRef first, ir_type type,
                                      unsigned component)
{
    return component ? jit_offset_pointer(l, first, jit_i32(l, component * component_size(type))) : first;
}

void jit_load_scalars(jit_lowering *l, const ir_instr *load, LLVMValueRef pointer)
{
    jit_component *result = jit_define(l, load);
    for (unsigned c = 0; c < ir_type_count(load->type); c++)
        result[c].parts[0] =
            jit_load_at(l, jit_type(l, load->type, JIT_SCALAR), component_pointer(l, pointer, load->type, c));
}

void jit_store_scalars(const jit_lowering *l, const ir_instr *value, LLVMValueRef pointer)
{
    for (unsigned c = 0; c < ir_type_count(value->type); c++)
        jit_store_at(l, jit_scalar(l, value, c), component_pointer(l, pointer, value->type, c));
}

static bool has_uniform_address(const jit_lowering *l, const ir_instr *access)
{
    return !jit_is_vector(l, ir_source(access, 0)) && !jit_is_vector(l, ir_source(access, 1));
}

static bool may_ignore_mask(const jit_lowering *l, const ir_instr *access)
{
    return l->all_active || (access->op == IR_OP_LOAD && (access->flags & IR_SAFE));
}

static LLVMValueRef sink_address(jit_lowering *l)
{
    if (!l->sink) {
        LLVMValueRef sink = jit_variable(l, LLVMVectorType(jit_int_type(l, 64), IR_MAX_COMPONENTS));
        LLVMBuildStore(l->prologue, LLVMConstNull(LLVMGetAllocatedType(sink)), sink);
        l->sink = LLVMBuildPtrToInt(l->prologue, sink, jit_int_type(l, 64), "");
    }
    LLVMValueRef pieces[JIT_MAX_PART_LANES];
    for (unsigned lane = 0; lane < COUNT_OF(pieces); lane++)
        pieces[lane] = l->sink;
    return jit_join_pieces(l, IR_I64, pieces, l->lanes);
}

/* Computes the address of each lane of a part. An inactive lane that might fault is pointed at the sink,
 * so that no lane needs a branch. */
static void find_lane_pointers(jit_lowering *l, const ir_instr *access, unsigned part, LLVMValueRef *pointers)
{
    LLVMBuilderRef b = l->builder;
    const ir_instr *address = ir_source(access, 0);
    LLVMValueRef offsets = jit_part(l, ir_source(access, 1), 0, part, JIT_VECTOR);
    if (may_ignore_mask(l, access) && !jit_is_vector(l, address)) {
        jit_lane_pointers(l, jit_to_pointer(l, jit_scalar(l, address, 0)), offsets, pointers);
        for (unsigned lane = 0; lane < l->lanes; lane++)
            pointers[lane] = jit_offset_pointer(l, pointers[lane], jit_i32(l, access->imm[0]));
        return;
    }
    LLVMTypeRef wide = jit_type(l, IR_I64, JIT_VECTOR);
    LLVMValueRef addresses = jit_part(l, address, 0, part, JIT_VECTOR);
    addresses = LLVMBuildAdd(b, addresses, LLVMBuildZExt(b, offsets, wide, ""), "");
    addresses = LLVMBuildAdd(b, addresses, jit_const_int(wide, access->imm[0]), "");
    if (!may_ignore_mask(l, access))
        addresses = jit_select(l, jit_exec(l, part), addresses, sink_address(l));
    jit_lane_pointers(l, NULL, addresses, pointers);
}

static LLVMValueRef load_scalar(const jit_lowering *l, const ir_instr *load, unsigned quad,
                                unsigned component)
{
    LLVMValueRef pointer = jit_quad_pointer(l, load, quad, component * component_size(load->type));
    return jit_load_at(l, jit_type(l, load->type, JIT_SCALAR), pointer);
}

static void load_per_quad(const jit_lowering *l, const ir_instr *load, jit_component *result)
{
    unsigned count = ir_type_count(load->type), quads_in_part = l->lanes / 4;
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef pieces[JIT_MAX_PART_LANES] = {0};
        for (unsigned i = 0; i < quads_in_part; i++) {
            LLVMValueRef pointer = jit_quad_pointer(l, load, part * quads_in_part + i, 0);
            LLVMValueRef piece =
                jit_load_at(l, LLVMVectorType(jit_type(l, load->type, JIT_SCALAR), count), pointer);
            pieces[i] = jit_shuffle(l, piece, NULL, (unsigned[]){0, 1 % count, 2 % count, 3 % count}, 4);
        }
        LLVMValueRef row = jit_join_pieces(l, load->type, pieces, quads_in_part);
        for (unsigned c = 0; c < count; c++)
            result[c].parts[part] = jit_shuffle_quads(l, row, NULL, (unsigned[]){c, c, c, c});
    }
    for (unsigned c = 0; c < count && ir_type_is_int(load->type); c++) {
        LLVMValueRef *quads = jit_define_quads(l, &result[c]);
        for (unsigned quad = 0; quad < l->shape.width / 4; quad++)
            quads[quad] = load_scalar(l, load, quad, c);
    }
}

void jit_lower_load(jit_lowering *l, const ir_instr *instr)
{
    if (!jit_is_vector(l, instr)) {
        jit_load_scalars(l, instr, jit_quad_pointer(l, instr, 0, 0));
        return;
    }
    jit_component *result = jit_define(l, instr);
    unsigned count = ir_type_count(instr->type);
    if (instr->divergence == IR_PER_QUAD && may_ignore_mask(l, instr)) {
        load_per_quad(l, instr, result);
    } else {
        for (unsigned part = 0; part < l->part_count; part++) {
            LLVMValueRef pointers[JIT_MAX_PART_LANES], components[IR_MAX_COMPONENTS];
            find_lane_pointers(l, instr, part, pointers);
            jit_gather(l, instr->type, pointers, components);
            for (unsigned c = 0; c < count; c++)
                result[c].parts[part] = components[c];
        }
    }
}

void jit_lower_store(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *value = ir_source(instr, 2);
    unsigned count = ir_type_count(value->type);
    if (has_uniform_address(l, instr) && !jit_is_vector(l, value)) {
        jit_store_scalars(l, value, jit_quad_pointer(l, instr, 0, 0));
        return;
    }
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef pointers[JIT_MAX_PART_LANES], components[IR_MAX_COMPONENTS];
        for (unsigned c = 0; c < count; c++)
            components[c] = jit_part(l, value, c, part, JIT_VECTOR);
        find_lane_pointers(l, instr, part, pointers);
        jit_scatter(l, value->type, pointers, components);
    }
}

void jit_lower_table(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef *global = &l->tables[instr->imm[0]];
    if (!*global) {
        const ir_table *table = &l->source->tables.data[instr->imm[0]];
        LLVMValueRef bytes =
            LLVMConstStringInContext2(l->context, table->data, table->size, /*DontNullTerminate=*/true);
        *global = LLVMAddGlobalInAddressSpace(l->module, LLVMTypeOf(bytes), "table", l->target->memory_space);
        LLVMSetInitializer(*global, bytes);
        LLVMSetGlobalConstant(*global, true);
        LLVMSetLinkage(*global, LLVMPrivateLinkage);
        LLVMSetAlignment(*global, 16);
    }
    jit_define(l, instr)->parts[0] = LLVMBuildPtrToInt(l->builder, *global, jit_int_type(l, 64), "");
}
