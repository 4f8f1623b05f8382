/* A wide wave hides the latency of a long chain of dependent instructions, because its parts run side by
 * side. Code that keeps the CPU busy with one part, such as decoding a dozen texel channels, gains nothing
 * from that. Its copies only compete for registers, and push the kernel out of the CPU's cache of decoded
 * instructions. So such code is emitted once, in a loop, and its inputs and results pass through the stack:
 *
 *   y = scope strip_mined { f(x) }   ->   in[0] = x0; in[1] = x1; ...
 *                                         for (strip = 0; strip < parts; strip++) out[strip] = f(in[strip])
 *                                         y0 = out[0]; y1 = out[1]; ...
 *
 * Inside, the wave is one part wide and all its lanes are active. A `ballot` therefore asks about that part
 * alone, so a branch to a slow path is taken by fewer lanes.
 */
#include "jit/lower/strip_mine.h"

#include "jit/lower/frame.h"
#include "jit/lower/value.h"

/* A value that is live into the loop, or out of it. */
typedef struct live_value {
    const ir_instr *value;
    jit_component *outside;                 /* of an input: its form before the loop */
    LLVMValueRef arrays[IR_MAX_COMPONENTS]; /* of parts, unless the value is uniform */
} live_value;

typedef ARRAY(live_value) live_list;

static bool can_run_in_strips(const ir_instr *instr)
{
    switch (instr->op) {
    case IR_OP_IF:
        return !instr->control->is_divergent;
    case IR_OP_BREAK:
        return instr->join->construct == ir_parent(instr);
    case IR_OP_LOAD:
        return (instr->flags & (IR_SAFE | IR_VOLATILE)) == IR_SAFE;
    case IR_OP_BALLOT:
    case IR_OP_EXTRACT:
    case IR_OP_PREFETCH:
    case IR_OP_VEC:
        return true;
    default:
        return ir_has_trait(instr, IR_COMPONENTWISE);
    }
}

bool jit_can_strip_mine(const jit_lowering *l, const ir_instr *construct)
{
    if (!(construct->flags & IR_STRIP_MINED) || l->part_count == 1)
        return false;
    bool has_vector = false;
    ir_foreach_nested (instr, construct) {
        if (!can_run_in_strips(instr))
            return false;
        has_vector |= jit_is_vector(l, instr);
    }
    return has_vector;
}

static LLVMTypeRef part_type(const jit_lowering *l, const live_value *live)
{
    return jit_type(l, live->value->type, JIT_VECTOR);
}

static unsigned array_count(const jit_lowering *l, const live_value *live)
{
    return jit_is_vector(l, live->value) ? ir_type_count(live->value->type) : 0;
}

static LLVMValueRef part_pointer(const jit_lowering *l, const live_value *live, unsigned component,
                                 LLVMValueRef part)
{
    return LLVMBuildGEP2(l->builder, part_type(l, live), live->arrays[component], &part, 1, "");
}

static LLVMValueRef part_index(const jit_lowering *l, unsigned part)
{
    return jit_const_int(jit_int_type(l, 64), part);
}

static void add_value(const jit_lowering *l, live_list *list, const ir_instr *value)
{
    live_value live = {.value = value, .outside = l->values[value->id]};
    for (unsigned c = 0; c < array_count(l, &live); c++)
        live.arrays[c] = jit_take_slot(l, LLVMArrayType2(part_type(l, &live), l->part_count));
    array_push(l->source->scratch, list, live);
}

static void free_arrays(const jit_lowering *l, const live_value *live)
{
    for (unsigned c = 0; c < array_count(l, live); c++)
        jit_free_slot(l, live->arrays[c]);
}

static bool is_listed(const live_list *list, const ir_instr *value)
{
    array_foreach (live, list) {
        if (live->value == value)
            return true;
    }
    return false;
}

static live_list find_inputs(const jit_lowering *l, const ir_instr *scope)
{
    live_list inputs = {0};
    ir_foreach_nested (instr, scope) {
        for (unsigned i = 0; i < instr->source_count; i++) {
            const ir_instr *value = ir_source(instr, i);
            if (!ir_is_const(value) && !ir_is_inside(value, scope) && !is_listed(&inputs, value))
                add_value(l, &inputs, value);
        }
    }
    return inputs;
}

/* Stores the parts of a value as it is now held, at the index `first` and after it. */
static void store_parts(const jit_lowering *l, const live_value *live, LLVMValueRef first)
{
    for (unsigned c = 0; c < array_count(l, live); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            LLVMBuildStore(l->builder, jit_part(l, live->value, c, part, JIT_VECTOR),
                           part_pointer(l, live, c, part ? part_index(l, part) : first));
    }
}

/* The reverse of store_parts: from here on, the value is held as what was loaded. */
static void load_parts(jit_lowering *l, const live_value *live, LLVMValueRef first)
{
    jit_component *components = array_count(l, live) ? jit_define(l, live->value) : NULL;
    for (unsigned c = 0; c < array_count(l, live); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            components[c].parts[part] =
                LLVMBuildLoad2(l->builder, part_type(l, live),
                               part_pointer(l, live, c, part ? part_index(l, part) : first), "");
    }
}

static void lower_loop(jit_lowering *l, const ir_instr *scope, jit_lower_op *lower_scope,
                       const live_list *inputs, const live_list *results)
{
    LLVMBuilderRef b = l->builder;
    const jit_lowering whole = *l;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
    LLVMBasicBlockRef header = LLVMAppendBasicBlockInContext(l->context, l->function, "strip");
    LLVMBuildBr(b, header);
    LLVMPositionBuilderAtEnd(b, header);
    l->strip = LLVMBuildPhi(b, jit_int_type(l, 64), "");
    l->shape.width = l->lanes;
    l->part_count = 1;
    l->all_active = true;
    l->run_length = 0;

    array_foreach (live, inputs)
        load_parts(l, live, l->strip);
    lower_scope(l, scope);
    array_foreach (live, results)
        store_parts(l, live, l->strip);

    LLVMValueRef next = LLVMBuildAdd(b, l->strip, part_index(l, 1), "");
    LLVMAddIncoming(l->strip, (LLVMValueRef[]){part_index(l, 0), next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(b)}, 2);
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(l->context, l->function, "done");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, next, part_index(l, whole.part_count), ""), done, header);
    LLVMPositionBuilderAtEnd(b, done);
    l->strip = NULL;
    l->shape = whole.shape;
    l->part_count = whole.part_count;
    l->all_active = whole.all_active;
}

void jit_strip_mine(jit_lowering *l, const ir_instr *scope, jit_lower_op *lower_scope)
{
    live_list inputs = find_inputs(l, scope), results = {0};
    array_foreach (phi, &scope->control->exit.phis)
        add_value(l, &results, *phi);
    array_foreach (live, &inputs)
        store_parts(l, live, part_index(l, 0));
    lower_loop(l, scope, lower_scope, &inputs, &results);
    array_foreach (live, &inputs) {
        l->values[live->value->id] = live->outside;
        free_arrays(l, live);
    }
    array_foreach (live, &results) {
        load_parts(l, live, part_index(l, 0));
        jit_keep_in_frame(l, live->value);
        free_arrays(l, live);
    }
}

LLVMValueRef jit_strip_input_address(const jit_lowering *l, LLVMValueRef vector)
{
    LLVMValueRef address = l->strip && LLVMIsALoadInst(vector) ? LLVMGetOperand(vector, 0) : NULL;
    return address && LLVMIsAGetElementPtrInst(address) && LLVMGetOperand(address, 1) == l->strip ? address
                                                                                                  : NULL;
}
