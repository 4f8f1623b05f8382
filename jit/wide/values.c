/* Translates the instructions that make values, and keeps the words of each value. `vec` and `extract` need
 * no step: their words are those of their sources.
 *
 * Arithmetic is put in an order that suits the accumulator. The IR has the x, y and z of a vector's formula
 * interleaved, so an op seldom uses the result before it. So an op with a single use is deferred until that
 * use asks for it, which emits each expression tree depth first:
 *
 *   x1 = a * b;  y1 = c * d;  x2 = x1 + e;  y2 = y1 + f      ->      x1, x2, y1, y2
 */
#include "ir/shader/wave.h"
#include "jit/wide/run/routines.h"
#include "jit/wide/steps.h"

enum {
    MAX_TREE_HEIGHT = 32, /* it bounds the recursion */
    COMBINE_WORK = 60,    /* cycles a lane */
    SHUFFLE_WORK = 2,
};

wide_pair *wide_define(wide_builder *b, const ir_instr *value)
{
    return b->values[value->id] = arena_array(b->scratch, wide_pair, ir_type_count(value->type));
}

static void define_word(wide_builder *b, const ir_instr *value, wide_word word)
{
    wide_define(b, value)->low = word;
}

static void translate_componentwise(wide_builder *b, const ir_instr *instr)
{
    wide_pair sources[WIDE_MAX_SOURCES] = {0};
    for (unsigned i = 0; i < instr->source_count; i++)
        sources[i] = wide_source(b, instr, i);
    ir_type source_type = ir_source(instr, instr->source_count - 1)->type;
    *wide_define(b, instr) = wide_translate_arithmetic(b, instr->op, instr->type, source_type, sources);
}

const wide_pair *wide_value(wide_builder *b, const ir_instr *value)
{
    if (b->values[value->id])
        return b->values[value->id];
    if (ir_is_const(value)) {
        wide_pair *components = wide_define(b, value);
        for (unsigned c = 0; c < ir_type_count(value->type); c++) {
            uint64_t bits = value->constant->bits[c];
            components[c] = wide_constant_pair(b, ir_type_is_bool(value->type) ? (uint32_t)-bits : bits);
        }
    } else {
        translate_componentwise(b, value);
    }
    return b->values[value->id];
}

/* Whether a componentwise op can wait for its one use. That use is in the same block, so the op does not move
 * into a loop. */
static bool defer(wide_builder *b, const ir_instr *instr)
{
    if (instr->divergence == IR_UNIFORM || !ir_has_one_use(instr) || instr->uses->user->block != instr->block)
        return false;
    unsigned height = 0;
    for (unsigned i = 0; i < instr->source_count; i++)
        height = MAX(height, b->tree_height[ir_source(instr, i)->id]);
    if (height == MAX_TREE_HEIGHT)
        return false;
    b->tree_height[instr->id] = (uint8_t)(height + 1);
    return true;
}

static void translate_vec(wide_builder *b, const ir_instr *instr)
{
    wide_pair *components = wide_define(b, instr);
    for (unsigned c = 0; c < instr->source_count; c++)
        components[c] = wide_source(b, instr, c);
}

static wide_pair swizzle(wide_builder *b, wide_pair value, const unsigned lanes[4])
{
    uint32_t pattern = lanes[0] | lanes[1] << 2 | lanes[2] << 4 | lanes[3] << 6;
    wide_word *words[] = {&value.high, &value.low};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (wide_any_varying(b, words[i], 1))
            *words[i] = wide_with_constant(b, WIDE_SWIZZLE, *words[i], pattern);
    }
    return value;
}

static void translate_derivative(wide_builder *b, const ir_instr *instr)
{
    const ir_derivative *lanes = ir_derivative_lanes(instr->op);
    wide_pair value = wide_source(b, instr, 0), exec = {b->exec, WIDE_ZERO}, ends[WIDE_MAX_SOURCES] = {0};
    wide_word start_is_active = swizzle(b, exec, lanes->from).low;
    wide_word both_are_active = wide_where(b, start_is_active, swizzle(b, exec, lanes->to).low);
    ends[1] = swizzle(b, value, lanes->from);
    ends[0] = swizzle(b, value, lanes->to);
    wide_pair slope = wide_translate_arithmetic(b, IR_OP_FSUB, instr->type, instr->type, ends);
    if (both_are_active != WIDE_ALL_ONES)
        slope = wide_translate_arithmetic(b, IR_OP_SELECT, instr->type, instr->type,
                                          (wide_pair[WIDE_MAX_SOURCES]){{both_are_active, WIDE_ZERO}, slope});
    *wide_define(b, instr) = slope;
}

wide_pair wide_ballot_of(wide_builder *b, wide_word condition, unsigned half)
{
    wide_call_words words = {.result_count = 2, .is_uniform = true, .lane_work = b->width / 4};
    wide_pass(&words, condition);
    wide_add_call(b, (wide_call){wide_routines(b)->ballot, .imm = {2 * half}}, &words);
    return (wide_pair){words.results[0], words.results[1]};
}

static void translate_ballot(wide_builder *b, const ir_instr *instr)
{
    wide_word condition = wide_where(b, b->exec, wide_source(b, instr, 0).low);
    *wide_define(b, instr) = wide_ballot_of(b, condition, instr->imm[0]);
}

static wide_word shuffle_word(wide_builder *b, wide_word word, wide_word lane)
{
    wide_call_words words = {.sources = {b->exec, word, lane},
                             .result_count = 1,
                             .source_count = 3,
                             .is_uniform = !wide_any_varying(b, &lane, 1),
                             .lane_work = SHUFFLE_WORK};
    wide_add_call(b, (wide_call){.routine = wide_routines(b)->shuffle}, &words);
    return words.results[0];
}

static void translate_shuffle(wide_builder *b, const ir_instr *instr)
{
    wide_pair value = wide_source(b, instr, 0), *result = wide_define(b, instr);
    wide_word lane = wide_source(b, instr, 1).low;
    result->low = shuffle_word(b, value.low, lane);
    if (wide_word_count(instr->type) == 2)
        result->high = shuffle_word(b, value.high, lane);
}

static void translate_combination(wide_builder *b, const ir_instr *instr)
{
    wide_call_words words = {.result_count = wide_word_count(instr->type),
                             .is_uniform = instr->divergence == IR_UNIFORM};
    words.lane_work = COMBINE_WORK * (words.is_uniform ? b->width : 1);
    wide_pass(&words, b->exec);
    wide_pass_pair(&words, wide_source(b, instr, 0));
    wide_add_call(
        b, (wide_call){wide_combine_lanes, instr->op, instr->type, .imm = {instr->imm[0], instr->imm[1]}},
        &words);
    *wide_define(b, instr) = (wide_pair){words.results[0], words.results[1]};
}

/* The switch has no default, so the C compiler refuses a new op of ir/ops.def until it has a case here. */
bool wide_translate_instr(wide_builder *b, const ir_instr *instr)
{
    /* clang-format off */
    switch (instr->op) {
#define OP(op, name, signature, immediates, traits)
#define UNARY(op, name, signature, traits) case IR_OP_##op:
#define BINARY UNARY
#define TERNARY UNARY
#define CONVERT UNARY
#include "ir/ops.def"
        if (!defer(b, instr))
            translate_componentwise(b, instr);
        return true;
    case IR_OP_VEC:         translate_vec(b, instr); return true;
    case IR_OP_EXTRACT:     *wide_define(b, instr) = wide_value(b, ir_source(instr, 0))[instr->imm[0]]; return true;
    case IR_OP_LANE_ID:     define_word(b, instr, WIDE_LANE_IDS); return true;
    case IR_OP_QUAD_ID:     define_word(b, instr, b->quad_ids); return true;
    case IR_OP_WAVE_WIDTH:  define_word(b, instr, wide_constant(b, b->width)); return true;
    case IR_OP_BALLOT:      translate_ballot(b, instr); return true;
    case IR_OP_SHUFFLE:     translate_shuffle(b, instr); return true;
    case IR_OP_REDUCE:
    case IR_OP_SCAN:        translate_combination(b, instr); return true;
    case IR_OP_DDX_COARSE:
    case IR_OP_DDY_COARSE:
    case IR_OP_DDX_FINE:
    case IR_OP_DDY_FINE:    translate_derivative(b, instr); return true;
    case IR_OP_PARAM:       wide_translate_param(b, instr); return true;
    case IR_OP_TABLE:       wide_translate_table(b, instr); return true;
    case IR_OP_LOCAL:       wide_translate_local(b, instr); return true;
    case IR_OP_LOAD_LOCAL:
    case IR_OP_STORE_LOCAL: wide_translate_local_access(b, instr); return true;
    case IR_OP_LOAD:
    case IR_OP_STORE:
    case IR_OP_LOAD_QUAD:
    case IR_OP_STORE_QUAD:  wide_translate_access(b, instr); return true;
    case IR_OP_ATOMIC:      wide_translate_atomic(b, instr); return true;
    case IR_OP_INVOKE:      wide_translate_invoke(b, instr); return true;
    case IR_OP_PREFETCH:    return true;
    case IR_OP_FENCE:
        if (instr->imm[0] == IR_SCOPE_DEVICE)
            wide_add_call(b, (wide_call){.routine = wide_fence}, &(wide_call_words){.is_uniform = true});
        return true;

    /* flow.c has these. */
    case IR_OP_CONST: case IR_OP_PHI: case IR_OP_IF: case IR_OP_LOOP: case IR_OP_SCOPE: case IR_OP_BREAK:
    case IR_OP_REPEAT:
    /* The passes and the kernel builders leave none of these in a kernel. */
    case IR_OP_CALL: case IR_OP_GLOBAL: case IR_OP_LOAD_SHARED: case IR_OP_STORE_SHARED:
    case IR_OP_ATOMIC_SHARED: case IR_OP_BARRIER: case IR_OP_LOAD_INPUT: case IR_OP_INTERPOLATE:
    case IR_OP_STORE_OUTPUT: case IR_OP_LOAD_BUILTIN: case IR_OP_STORE_BUILTIN: case IR_OP_DISCARD:
    case IR_OP_LOAD_IO: case IR_OP_STORE_IO: case IR_OP_EMIT_VERTEX: case IR_OP_END_PRIMITIVE:
    case IR_OP_IS_HELPER: case IR_OP_LOAD_PUSH: case IR_OP_RESOURCE: case IR_OP_LOAD_BUFFER:
    case IR_OP_STORE_BUFFER: case IR_OP_ATOMIC_BUFFER: case IR_OP_BUFFER_SIZE: case IR_OP_SAMPLE:
    case IR_OP_SAMPLE_LOD: case IR_OP_SAMPLE_GRAD: case IR_OP_GATHER: case IR_OP_QUERY_LOD: case IR_OP_FETCH:
    case IR_OP_FETCH_SAMPLE: case IR_OP_LOAD_IMAGE: case IR_OP_STORE_IMAGE: case IR_OP_ATOMIC_IMAGE:
    case IR_OP_IMAGE_SIZE: case IR_OP_IMAGE_SAMPLES: case IR_OP_IMAGE_LEVELS: case IR_OP_ANNOTATE:
    case IR_OP_SHADOW: case IR_OP_CHECK: case IR_OP_REPORT: case IR_OP_PROBE: case IR_OP_OBSERVE:
    case IR_OP_COUNT:
        break;
    }
    /* clang-format on */
    return false;
}
