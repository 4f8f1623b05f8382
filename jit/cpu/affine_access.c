/* Loads and stores whose address is an affine value (see jit/lower/affine.h). The address of each lane
 * then follows from a scalar base and a constant stride, and the stride selects the code:
 *
 * - With the size of one element, as in a[lane], a segment is one vector load or store.
 * - With 0, as in a[lane / 16], a segment's load is one scalar load and a broadcast.
 * - With any other stride it is still a gather or scatter, but no address has to be extracted from a
 *   vector.
 *
 * That fast path is valid only if the address's assumption holds. If touching memory in an inactive lane
 * could fault or be seen, it also needs every lane to be active. One branch tests both, and otherwise
 * takes a scalar loop over the lanes:
 *
 *   x = load a[min(i + lane, n - 1)]   ->   if (i + width - 1 <= n - 1 && all lanes are active)
 *                                               x = vector load at &a[i]
 *                                           else
 *                                               for each active lane: x[lane] = a[min(i + lane, n - 1)]
 *
 * The slow path runs only at the edge of an array or under a partial mask, so it is built to be small and
 * not to be fast.
 */
#include "jit/cpu/pair_gather.h"
#include "jit/cpu/wave.h"
#include "jit/lower/affine.h"
#include "jit/lower/lane_value.h"
#include "jit/lower/transpose.h"

typedef struct affine_access {
    const ir_instr *instr;
    ir_type type;
    unsigned segment_lanes, stride; /* as in jit_affine; the stride is in bytes */
    LLVMValueRef bases[JIT_MAX_PARTS];
    LLVMValueRef assumption; /* an i1 that the fast path needs; NULL if it is always valid */
    bool blends;             /* a store that writes the old contents back in its inactive lanes */
} affine_access;

typedef struct wave_value {
    LLVMValueRef parts[JIT_MAX_PARTS][IR_MAX_COMPONENTS];
} wave_value;

/* Whether one vector access covers a component of consecutive lanes. A store must have a single component,
 * as the next component of one lane would overlap the next lane. */
static bool is_dense(const affine_access *a)
{
    return a->stride == ir_type_bits(a->type) / 8 &&
           (a->instr->op == IR_OP_LOAD || ir_type_count(a->type) == 1);
}

/* Works out the fast path and its assumption. False if the address is uniform or is not affine, which
 * leaves the access to the shared lowering. */
static bool plan_access(const jit_lowering *l, const ir_instr *instr, ir_type type, affine_access *a)
{
    const ir_instr *base = ir_source(instr, 0), *index = ir_source(instr, 1);
    if (!jit_is_vector(l, base) && !jit_is_vector(l, index))
        return false;
    const jit_affine *address = jit_affine_of(l, base), *offset = jit_affine_of(l, index);
    if (!address || !offset)
        return false;
    *a = (affine_access){.instr = instr,
                         .type = type,
                         .segment_lanes = MIN(address->segment_lanes, offset->segment_lanes),
                         .stride = address->stride + offset->stride,
                         .assumption = jit_and_conditions(l, address->assumption, offset->assumption)};
    /* Each lane's offset is below 2^31, so none wraps. */
    for (unsigned lane = 0; lane < l->shape.width; lane += a->segment_lanes) {
        LLVMValueRef pointer = jit_to_pointer(l, jit_affine_lane(l, address, lane));
        a->bases[lane / a->segment_lanes] = jit_offset_pointer(l, pointer, jit_affine_lane(l, offset, lane));
    }
    bool is_safe = instr->flags & IR_SAFE, is_store = instr->op == IR_OP_STORE;
    a->blends = !l->all_active && is_safe && is_store && is_dense(a);
    if (!l->all_active && !a->blends && (is_store || !is_safe)) {
        jit_mask exec = {0};
        for (unsigned part = 0; part < l->part_count; part++)
            exec.parts[part] = jit_exec(l, part);
        a->assumption = jit_and_conditions(l, a->assumption, jit_all_lanes(l, exec.parts));
    }
    return true;
}

static LLVMValueRef lane_pointer(const jit_lowering *l, const affine_access *a, unsigned lane, unsigned extra)
{
    unsigned distance = a->instr->imm[0] + lane % a->segment_lanes * a->stride + extra;
    return jit_offset_pointer(l, a->bases[lane / a->segment_lanes], jit_i32(l, distance));
}

/* Loads one component for `count` lanes of one segment: a vector load, or a broadcast if the stride is 0. */
static LLVMValueRef load_piece(const jit_lowering *l, const affine_access *a, unsigned lane, unsigned count,
                               unsigned component)
{
    LLVMTypeRef element = jit_type(l, a->type, JIT_SCALAR);
    LLVMValueRef pointer = lane_pointer(l, a, lane, component * ir_type_bits(a->type) / 8);
    LLVMTypeRef type = LLVMVectorType(element, count);
    if (a->stride)
        return jit_load_at(l, type, pointer);
    LLVMValueRef value = jit_load_at(l, element, pointer);
    LLVMValueRef seed = LLVMBuildInsertElement(l->builder, LLVMGetPoison(type), value, jit_i32(l, 0), "");
    return jit_shuffle(l, seed, NULL, (const unsigned[JIT_MAX_PART_LANES]){0}, count);
}

static void find_pointers(const jit_lowering *l, const affine_access *a, unsigned part,
                          LLVMValueRef *pointers)
{
    for (unsigned lane = 0; lane < l->lanes; lane++)
        pointers[lane] = lane_pointer(l, a, part * l->lanes + lane, 0);
}

static void load_part(const jit_lowering *l, const affine_access *a, unsigned part, LLVMValueRef *components)
{
    LLVMValueRef pieces[JIT_MAX_PART_LANES] = {0};
    if (a->stride && !is_dense(a)) {
        find_pointers(l, a, part, pieces);
        jit_gather(l, a->type, pieces, components);
        return;
    }
    unsigned count = MIN(a->segment_lanes, l->lanes);
    for (unsigned c = 0; c < ir_type_count(a->type); c++) {
        unsigned piece_count = 0;
        for (unsigned lane = 0; lane < l->lanes; lane += count)
            pieces[piece_count++] = load_piece(l, a, part * l->lanes + lane, count, c);
        components[c] = jit_join_pieces(l, a->type, pieces, piece_count);
    }
}

/* Segments may overlap in memory, so each piece finishes its read, blend and write before the next starts. */
static void store_part(const jit_lowering *l, const affine_access *a, unsigned part, LLVMValueRef *components)
{
    if (!is_dense(a)) {
        LLVMValueRef pointers[JIT_MAX_PART_LANES];
        find_pointers(l, a, part, pointers);
        jit_scatter(l, a->type, pointers, components);
        return;
    }
    unsigned count = MIN(a->segment_lanes, l->lanes);
    for (unsigned lane = 0; lane < l->lanes; lane += count) {
        LLVMValueRef pointer = lane_pointer(l, a, part * l->lanes + lane, 0);
        LLVMValueRef piece = jit_slice(l, components[0], lane, count);
        if (a->blends)
            piece = jit_select(l, jit_slice(l, jit_exec(l, part), lane, count), piece,
                               jit_load_at(l, LLVMTypeOf(piece), pointer));
        jit_store_at(l, piece, pointer);
    }
}

static LLVMValueRef element_pointer(const jit_lowering *l, LLVMValueRef array, ir_type type,
                                    LLVMValueRef index)
{
    return LLVMBuildGEP2(l->builder, jit_type(l, type, JIT_SCALAR), array, &index, 1, "");
}

static LLVMBasicBlockRef add_block(const jit_lowering *l, const char *name)
{
    return LLVMAppendBasicBlockInContext(l->context, l->function, name);
}

/* The loop of the slow path: copies each lane's value between its own address and the stack array
 * `values`. That array holds all the lanes of the first component, then all the lanes of the second, and
 * so on. */
static void copy_lanes(const jit_lowering *l, const affine_access *a, LLVMValueRef values)
{
    bool is_store = a->instr->op == IR_OP_STORE;
    LLVMValueRef lanes = !is_store && (a->instr->flags & IR_SAFE)
                             ? LLVMConstAllOnes(jit_int_type(l, l->shape.width))
                             : jit_cpu_lane_bits(l, NULL);
    jit_cpu_lane_loop loop = jit_cpu_begin_lanes(
        l, LLVMBuildZExtOrBitCast(l->builder, lanes, jit_int_type(l, MAX(l->shape.width, 64)), ""));
    jit_lane lane = {.number = loop.lane};
    LLVMValueRef outside = jit_to_pointer(l, jit_lane_value(l, &lane, ir_source(a->instr, 0)));
    outside = jit_offset_pointer(l, outside, jit_lane_value(l, &lane, ir_source(a->instr, 1)));
    outside = jit_offset_pointer(l, outside, jit_i32(l, a->instr->imm[0]));
    LLVMValueRef inside = element_pointer(l, values, a->type, loop.lane);
    for (unsigned c = 0; c < ir_type_count(a->type); c++) {
        LLVMValueRef in_memory = element_pointer(l, outside, a->type, jit_i32(l, c));
        LLVMValueRef on_stack = element_pointer(l, inside, a->type, jit_i32(l, c * l->shape.width));
        LLVMValueRef from = is_store ? on_stack : in_memory, to = is_store ? in_memory : on_stack;
        jit_store_at(l, jit_load_at(l, jit_type(l, a->type, JIT_SCALAR), from), to);
    }
    jit_cpu_end_lanes(l, &loop);
}

static void access_by_lanes(const jit_lowering *l, const affine_access *a, wave_value *value)
{
    unsigned count = ir_type_count(a->type) * l->part_count;
    LLVMTypeRef type = jit_type(l, a->type, JIT_VECTOR);
    LLVMValueRef values = jit_variable(l, LLVMArrayType2(type, count));
    bool is_store = a->instr->op == IR_OP_STORE;
    if (!is_store)
        copy_lanes(l, a, values);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pointer = element_pointer(l, values, a->type, jit_i32(l, i * l->lanes));
        LLVMValueRef *part = &value->parts[i % l->part_count][i / l->part_count];
        if (is_store)
            jit_store_at(l, *part, pointer);
        else
            *part = jit_load_at(l, type, pointer);
    }
    if (is_store)
        copy_lanes(l, a, values);
}

static void access_by_segments(const jit_lowering *l, const affine_access *a, wave_value *value)
{
    for (unsigned part = 0; part < l->part_count; part++)
        (a->instr->op == IR_OP_STORE ? store_part : load_part)(l, a, part, value->parts[part]);
}

static void emit_access(const jit_lowering *l, const affine_access *a, wave_value *value)
{
    if (!a->assumption) {
        access_by_segments(l, a, value);
        return;
    }
    LLVMBuilderRef b = l->builder;
    LLVMBasicBlockRef sides[] = {add_block(l, "affine"), add_block(l, "lanes")},
                      after = add_block(l, "accessed");
    jit_expect_first(l, LLVMBuildCondBr(b, a->assumption, sides[0], sides[1]));
    wave_value other = *value;
    LLVMPositionBuilderAtEnd(b, sides[0]);
    access_by_segments(l, a, value);
    LLVMBuildBr(b, after);
    LLVMPositionBuilderAtEnd(b, sides[1]);
    access_by_lanes(l, a, &other);
    LLVMBuildBr(b, after);
    sides[1] = LLVMGetInsertBlock(b);
    LLVMPositionBuilderAtEnd(b, after);
    for (unsigned i = 0; a->instr->op == IR_OP_LOAD && i < ir_type_count(a->type) * l->part_count; i++) {
        unsigned part = i % l->part_count, c = i / l->part_count;
        LLVMValueRef phi = LLVMBuildPhi(b, jit_type(l, a->type, JIT_VECTOR), "");
        LLVMAddIncoming(phi, (LLVMValueRef[]){value->parts[part][c], other.parts[part][c]}, sides, 2);
        value->parts[part][c] = phi;
    }
}

void jit_cpu_lower_load(jit_lowering *l, const ir_instr *load)
{
    affine_access a;
    if (!plan_access(l, load, load->type, &a)) {
        (jit_cpu_is_pair_gather(l, load) ? jit_cpu_lower_pair_gather : jit_lower_load)(l, load);
        return;
    }
    wave_value value = {0};
    emit_access(l, &a, &value);
    jit_component *result = jit_define(l, load);
    for (unsigned c = 0; c < ir_type_count(a.type); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            result[c].parts[part] = value.parts[part][c];
    }
}

void jit_cpu_lower_store(jit_lowering *l, const ir_instr *store)
{
    affine_access a;
    if (!plan_access(l, store, ir_source(store, 2)->type, &a)) {
        jit_lower_store(l, store);
        return;
    }
    wave_value value = {0};
    for (unsigned c = 0; c < ir_type_count(a.type); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            value.parts[part][c] = jit_part(l, ir_source(store, 2), c, part, JIT_VECTOR);
    }
    emit_access(l, &a, &value);
}
