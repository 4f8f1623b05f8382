/* Subgroup operations, from the IR's four: `ballot`, `shuffle`, `reduce` and `scan`. A mask of lanes is an
 * i32x4 to the shader, and two i64 words here. */
#include "ir/shader/wave.h"
#include "ir/spirv/reader.h"

enum {
    MASK_TYPE = IR_VECTOR_OF(IR_I32, 4),
    ANY_KIND = IR_KIND_BOOL | IR_KIND_INT | IR_KIND_FLOAT,
};

typedef struct lane_set {
    ir_instr *low, *high;
} lane_set;

typedef enum lane_choice {
    FIRST_LANE,
    NAMED_LANE,
    LANE_XOR,
    LANE_BELOW,
    LANE_ABOVE,
    LANE_IN_QUAD,
    LANE_ACROSS_QUAD,
} lane_choice;

static ir_instr *lane_id(ir_builder *b)
{
    return ir_emit_array(b, IR_OP_LANE_ID, IR_I32, 0, NULL);
}

static ir_instr *wave_width(ir_builder *b)
{
    return ir_emit_array(b, IR_OP_WAVE_WIDTH, IR_I32, 0, NULL);
}

static lane_set lanes_where(ir_builder *b, ir_instr *condition)
{
    return (lane_set){ir_ballot(b, condition, 0), ir_ballot(b, condition, 1)};
}

static ir_instr *word_below(ir_builder *b, ir_instr *end, unsigned first)
{
    ir_instr *all = ir_const_bits(b, IR_I64, UINT64_MAX);
    ir_instr *count = ir_isub(b, ir_umax(b, end, ir_i32(b, first)), ir_i32(b, first));
    ir_instr *some = ir_not(b, ir_shl(b, all, ir_uconvert(b, IR_I64, count)));
    return ir_select(b, ir_ult(b, count, ir_i32(b, 64)), some, all);
}

static lane_set lanes_below(ir_builder *b, ir_instr *end)
{
    return (lane_set){word_below(b, end, 0), word_below(b, end, 64)};
}

static lane_set merge_sets(ir_builder *b, ir_op op, lane_set x, lane_set y)
{
    return (lane_set){ir_alu(b, op, x.low, y.low, NULL), ir_alu(b, op, x.high, y.high, NULL)};
}

static ir_instr *first_of(ir_builder *b, lane_set set)
{
    ir_instr *low = ir_lowest_bit(b, set.low);
    return ir_select(b, ir_ult(b, low, ir_i32(b, 64)), low,
                     ir_iadd(b, ir_lowest_bit(b, set.high), ir_i32(b, 64)));
}

static ir_instr *first_active_lane(ir_builder *b)
{
    return first_of(b, lanes_where(b, ir_bool(b, true)));
}

static ir_instr *any_lane(ir_builder *b, ir_instr *condition)
{
    lane_set set = lanes_where(b, condition);
    return ir_ine(b, ir_or(b, set.low, set.high), ir_const_bits(b, IR_I64, 0));
}

static ir_instr *to_mask(ir_builder *b, lane_set set)
{
    return spirv_bitcast(b, MASK_TYPE, ir_vec(b, 2, (ir_instr *[]){set.low, set.high}));
}

ir_instr *spirv_subgroup_builtin(spirv_reader *r, SpvBuiltIn builtin)
{
    ir_builder *b = &r->b;
    const uint32_t *size = r->module->info.workgroup_size;
    ir_instr *lane = lane_id(b), *next = ir_iadd(b, lane, ir_i32(b, 1)), *width = wave_width(b);
    switch (builtin) {
    case SpvBuiltInSubgroupSize:
        return width;
    case SpvBuiltInSubgroupLocalInvocationId:
        return lane;
    case SpvBuiltInSubgroupId:
        return ir_udiv(b, ir_emit_imm(b, IR_OP_LOAD_BUILTIN, IR_I32, IR_BUILTIN_LOCAL_INDEX), width);
    case SpvBuiltInNumSubgroups:
        return ir_udiv(b, ir_iadd(b, width, ir_i32(b, size[0] * size[1] * size[2] - 1)), width);
    case SpvBuiltInSubgroupLtMask:
        return to_mask(b, lanes_below(b, lane));
    case SpvBuiltInSubgroupLeMask:
        return to_mask(b, lanes_below(b, next));
    default: {
        lane_set before = lanes_below(b, builtin == SpvBuiltInSubgroupGtMask ? next : lane);
        lane_set up_to_end = lanes_below(b, builtin == SpvBuiltInSubgroupEqMask ? next : width);
        return to_mask(b, merge_sets(b, IR_OP_XOR, before, up_to_end));
    }
    }
}

/* The instructions of SPIR-V 1.3 name their scope first; those of the older extensions have none. */
static uint32_t first_operand(spirv_reader *r)
{
    if (r->in.code > SpvOpGroupNonUniformQuadSwap && r->in.code != SpvOpGroupNonUniformRotateKHR)
        return 0;
    spirv_require(r, spirv_integer_constant(r, spirv_word(r, 0))->bits[0] == SpvScopeSubgroup,
                  "its scope is not the subgroup");
    return 1;
}

/* Only the bits of lanes below `end` count. */
static lane_set mask_operand(spirv_reader *r, uint32_t operand, ir_instr *end)
{
    ir_builder *b = &r->b;
    ir_instr *words = spirv_bitcast(b, ir_type_vector(IR_I64, 2), spirv_typed(r, operand, MASK_TYPE));
    lane_set set = {ir_extract(b, words, 0), ir_extract(b, words, 1)};
    return merge_sets(b, IR_OP_AND, set, lanes_below(b, end));
}

/* How far up an i32 a narrow integer travels. At the top, it has the order and the extremes of an i32. */
static unsigned narrow_shift(ir_type type, ir_op op, ir_combiner combiner)
{
    return op != IR_OP_SHUFFLE && combiner != IR_COMBINE_IMUL ? 32 - ir_type_bits(type) : 0;
}

/* Only scalars of 32 or 64 bits cross lanes. A bool travels as all ones or all zeros, and arithmetic on f16
 * is done in f32. */
static ir_instr *widen(ir_builder *b, ir_instr *x, ir_op op, ir_combiner combiner)
{
    if (ir_type_is_bool(x->type))
        return ir_select(b, x, ir_i32(b, UINT32_MAX), ir_i32(b, 0));
    if (ir_type_bits(x->type) >= 32)
        return x;
    if (ir_combines_floats(combiner))
        return ir_fconvert(b, IR_F32, x);
    ir_instr *bits = ir_uconvert(b, IR_I32, spirv_bitcast(b, ir_type_as_int(x->type), x));
    return ir_shl(b, bits, ir_i32(b, narrow_shift(x->type, op, combiner)));
}

static ir_instr *narrow(ir_builder *b, ir_type type, ir_instr *crossed)
{
    if (ir_type_is_bool(type))
        return ir_ine(b, crossed, ir_i32(b, 0));
    if (crossed->type == type || crossed->type == IR_F32)
        return spirv_convert(b, IR_OP_FCONVERT, type, crossed);
    ir_instr *bits = ir_ushr(b, crossed, ir_i32(b, narrow_shift(type, crossed->op, crossed->imm[0])));
    return spirv_bitcast(b, type, ir_uconvert(b, ir_type_as_int(type), bits));
}

/* Applies a `shuffle`, `reduce` or `scan` to each component. */
static ir_instr *across_lanes(spirv_reader *r, ir_op op, ir_instr *value, ir_instr *lane, uint32_t combiner,
                              uint32_t mode)
{
    ir_builder *b = &r->b;
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        ir_instr *x = widen(b, ir_extract(b, value, c), op, combiner);
        x = ir_emit_array(b, op, x->type, lane ? 2 : 1, (ir_instr *[]){x, lane});
        x->imm[0] = combiner;
        x->imm[1] = mode;
        components[c] = narrow(b, ir_type_scalar(value->type), x);
    }
    return ir_vec(b, ir_type_count(value->type), components);
}

static const spirv_value *read_elect(spirv_reader *r)
{
    first_operand(r);
    return spirv_leaf(r, r->in.type, ir_ieq(&r->b, lane_id(&r->b), first_active_lane(&r->b)));
}

static const spirv_value *read_any(spirv_reader *r)
{
    return spirv_leaf(r, r->in.type, any_lane(&r->b, spirv_typed(r, first_operand(r), IR_BOOL)));
}

static const spirv_value *read_all(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *fails = ir_not(b, spirv_typed(r, first_operand(r), IR_BOOL));
    return spirv_leaf(r, r->in.type, ir_not(b, any_lane(b, fails)));
}

static const spirv_value *read_all_equal(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *value = spirv_number(r, first_operand(r), ANY_KIND);
    ir_instr *first = across_lanes(r, IR_OP_SHUFFLE, value, first_active_lane(b), 0, 0);
    ir_op differ = ir_type_is_bool(value->type)  ? IR_OP_XOR
                   : ir_type_is_int(value->type) ? IR_OP_INE
                                                 : IR_OP_FNE;
    ir_instr *differs = spirv_reduce(b, IR_OP_OR, ir_alu(b, differ, value, first, NULL));
    return spirv_leaf(r, r->in.type, ir_not(b, any_lane(b, differs)));
}

static const spirv_value *read_ballot(spirv_reader *r)
{
    lane_set set = lanes_where(&r->b, spirv_typed(r, first_operand(r), IR_BOOL));
    return spirv_leaf(r, r->in.type, to_mask(&r->b, set));
}

/* The variant says whether an operand names the bit, which is otherwise the lane's own. */
static const spirv_value *read_mask_bit(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *mask = spirv_typed(r, first_operand(r), MASK_TYPE);
    ir_instr *bit = r->in.op->variant ? spirv_index(r, 2) : lane_id(b);
    ir_instr *word = spirv_extract_dynamic(b, mask, ir_ushr(b, bit, ir_i32(b, 5)));
    return spirv_leaf(r, r->in.type, ir_ine(b, ir_and(b, ir_ushr(b, word, bit), ir_i32(b, 1)), ir_i32(b, 0)));
}

static const spirv_value *integer_result(spirv_reader *r, ir_instr *value)
{
    ir_type type = r->in.type->ir;
    spirv_require(r, ir_type_is_int(type) && ir_type_count(type) == 1, "its result has the wrong type");
    return spirv_leaf(r, r->in.type, spirv_convert(&r->b, IR_OP_ICONVERT, type, value));
}

static const spirv_value *read_bit_count(spirv_reader *r)
{
    ir_builder *b = &r->b;
    uint32_t operation = spirv_word(r, first_operand(r));
    spirv_require(r, operation <= SpvGroupOperationExclusiveScan, "group operation %u is not allowed",
                  operation);
    ir_instr *end = operation == SpvGroupOperationReduce
                        ? wave_width(b)
                        : ir_iadd(b, lane_id(b), ir_i32(b, operation == SpvGroupOperationInclusiveScan));
    lane_set set = mask_operand(r, 2, end);
    return integer_result(r, ir_iadd(b, ir_bit_count(b, set.low), ir_bit_count(b, set.high)));
}

/* These two give -1 for an empty mask, as findLSB and findMSB do. */
static const spirv_value *read_lowest_bit(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *first = first_of(b, mask_operand(r, first_operand(r), wave_width(b)));
    return integer_result(r, ir_select(b, ir_ult(b, first, ir_i32(b, 128)), first, ir_i32(b, UINT32_MAX)));
}

static const spirv_value *read_highest_bit(spirv_reader *r)
{
    ir_builder *b = &r->b;
    lane_set set = mask_operand(r, first_operand(r), wave_width(b));
    lane_set reversed = {ir_bit_reverse(b, set.high), ir_bit_reverse(b, set.low)};
    return integer_result(r, ir_isub(b, ir_i32(b, 127), first_of(b, reversed)));
}

static ir_instr *choose_lane(spirv_reader *r, lane_choice choice, uint32_t operand)
{
    ir_builder *b = &r->b;
    if (choice == FIRST_LANE)
        return first_active_lane(b);
    ir_instr *index = spirv_index(r, operand);
    switch (choice) {
    case LANE_XOR:
        return ir_xor(b, lane_id(b), index);
    case LANE_BELOW:
        return ir_isub(b, lane_id(b), index);
    case LANE_ABOVE:
        return ir_iadd(b, lane_id(b), index);
    case LANE_IN_QUAD:
        return ir_or(b, ir_and(b, lane_id(b), ir_i32(b, ~3u)), ir_and(b, index, ir_i32(b, 3)));
    case LANE_ACROSS_QUAD: /* horizontal, vertical and diagonal are 0, 1 and 2 */
        return ir_xor(b, lane_id(b), ir_and(b, ir_iadd(b, index, ir_i32(b, 1)), ir_i32(b, 3)));
    default:
        return index;
    }
}

/* A shuffle of 1 gives 0 from an inactive lane, which tells the sanitizer. */
static const spirv_value *shuffle(spirv_reader *r, ir_instr *value, ir_instr *lane)
{
    ir_builder *b = &r->b;
    ir_instr *result = across_lanes(r, IR_OP_SHUFFLE, value, lane, 0, 0);
    if (!r->source->wants_annotations)
        return spirv_leaf(r, r->in.type, result);
    ir_instr *is_missing = ir_ieq(b, ir_emit(b, IR_OP_SHUFFLE, IR_I32, ir_i32(b, 1), lane), ir_i32(b, 0));
    if (r->in.code != SpvOpGroupNonUniformRotateKHR)
        is_missing =
            ir_or(b, is_missing, ir_ule(b, ir_emit_array(b, IR_OP_WAVE_WIDTH, IR_I32, 0, NULL), lane));
    return spirv_leaf(r, r->in.type, spirv_mark_undefined(r, result, is_missing, IR_UNDEFINED_LANE));
}

/* Each lane takes the value from `delta` lanes above, wrapping around in its cluster. */
static const spirv_value *read_rotate(spirv_reader *r)
{
    ir_builder *b = &r->b;
    uint32_t operand = first_operand(r);
    ir_instr *value = spirv_number(r, operand, ANY_KIND),
             *lane = ir_emit_array(b, IR_OP_LANE_ID, IR_I32, 0, NULL);
    ir_instr *source = ir_iadd(b, lane, spirv_index(r, operand + 1));
    if (operand + 2 < r->in.count) {
        ir_instr *within = ir_isub(b, spirv_index(r, operand + 2), ir_i32(b, 1));
        source = ir_or(b, ir_and(b, source, within), ir_and(b, lane, ir_not(b, within)));
    }
    return shuffle(r, value, source);
}

static const spirv_value *read_shuffle(spirv_reader *r)
{
    uint32_t operand = first_operand(r);
    ir_instr *value = spirv_number(r, operand, ANY_KIND);
    ir_instr *lane = choose_lane(r, r->in.op->variant, operand + 1);
    return shuffle(r, value, lane);
}

static const spirv_value *read_arithmetic(spirv_reader *r)
{
    ir_combiner combiner = r->in.op->variant;
    uint32_t operation = spirv_word(r, first_operand(r));
    spirv_require(r, operation <= SpvGroupOperationClusteredReduce, "group operation %u is not supported",
                  operation);
    unsigned kinds = r->in.code >= SpvOpGroupNonUniformLogicalAnd ? IR_KIND_BOOL
                     : ir_combines_floats(combiner)               ? IR_KIND_FLOAT
                                                                  : IR_KIND_INT;
    bool is_scan = operation == SpvGroupOperationInclusiveScan || operation == SpvGroupOperationExclusiveScan;
    uint32_t mode = operation == SpvGroupOperationExclusiveScan;
    if (operation == SpvGroupOperationClusteredReduce) {
        uint64_t size = spirv_integer_constant(r, spirv_word(r, 3))->bits[0];
        spirv_require(r, size && !(size & (size - 1)), "its cluster size is not a power of two");
        mode = (uint32_t)MIN(size, IR_MAX_WIDTH);
    }
    ir_instr *value = spirv_number(r, 2, kinds);
    return spirv_leaf(r, r->in.type,
                      across_lanes(r, is_scan ? IR_OP_SCAN : IR_OP_REDUCE, value, NULL, combiner, mode));
}

#define ARITHMETIC(op, combiner) SPIRV_VALUE(GroupNonUniform##op, read_arithmetic, IR_COMBINE_##combiner)

const spirv_op spirv_subgroup_ops[] = {
    SPIRV_VALUE(GroupNonUniformElect, read_elect, 0),
    SPIRV_VALUE(GroupNonUniformAll, read_all, 0),
    SPIRV_VALUE(GroupNonUniformAny, read_any, 0),
    SPIRV_VALUE(GroupNonUniformAllEqual, read_all_equal, 0),
    SPIRV_VALUE(GroupNonUniformBallot, read_ballot, 0),
    SPIRV_VALUE(GroupNonUniformInverseBallot, read_mask_bit, false),
    SPIRV_VALUE(GroupNonUniformBallotBitExtract, read_mask_bit, true),
    SPIRV_VALUE(GroupNonUniformBallotBitCount, read_bit_count, 0),
    SPIRV_VALUE(GroupNonUniformBallotFindLSB, read_lowest_bit, 0),
    SPIRV_VALUE(GroupNonUniformBallotFindMSB, read_highest_bit, 0),
    SPIRV_VALUE(GroupNonUniformBroadcast, read_shuffle, NAMED_LANE),
    SPIRV_VALUE(GroupNonUniformBroadcastFirst, read_shuffle, FIRST_LANE),
    SPIRV_VALUE(GroupNonUniformShuffle, read_shuffle, NAMED_LANE),
    SPIRV_VALUE(GroupNonUniformRotateKHR, read_rotate, 0),
    SPIRV_VALUE(GroupNonUniformShuffleXor, read_shuffle, LANE_XOR),
    SPIRV_VALUE(GroupNonUniformShuffleUp, read_shuffle, LANE_BELOW),
    SPIRV_VALUE(GroupNonUniformShuffleDown, read_shuffle, LANE_ABOVE),
    SPIRV_VALUE(GroupNonUniformQuadBroadcast, read_shuffle, LANE_IN_QUAD),
    SPIRV_VALUE(GroupNonUniformQuadSwap, read_shuffle, LANE_ACROSS_QUAD),
    ARITHMETIC(IAdd, IADD),
    ARITHMETIC(FAdd, FADD),
    ARITHMETIC(IMul, IMUL),
    ARITHMETIC(FMul, FMUL),
    ARITHMETIC(SMin, IMIN),
    ARITHMETIC(UMin, UMIN),
    ARITHMETIC(FMin, FMIN),
    ARITHMETIC(SMax, IMAX),
    ARITHMETIC(UMax, UMAX),
    ARITHMETIC(FMax, FMAX),
    ARITHMETIC(BitwiseAnd, AND),
    ARITHMETIC(BitwiseOr, OR),
    ARITHMETIC(BitwiseXor, XOR),
    ARITHMETIC(LogicalAnd, AND),
    ARITHMETIC(LogicalOr, OR),
    ARITHMETIC(LogicalXor, XOR),
    SPIRV_VALUE(SubgroupAllKHR, read_all, 0),
    SPIRV_VALUE(SubgroupAnyKHR, read_any, 0),
    SPIRV_VALUE(SubgroupAllEqualKHR, read_all_equal, 0),
    SPIRV_VALUE(SubgroupBallotKHR, read_ballot, 0),
    SPIRV_VALUE(SubgroupFirstInvocationKHR, read_shuffle, FIRST_LANE),
    SPIRV_VALUE(SubgroupReadInvocationKHR, read_shuffle, NAMED_LANE),
    {0},
};
