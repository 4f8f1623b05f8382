/* Turns steps into ops. For arithmetic that means choosing a handler, by where each source is and by whether
 * the result must be stored. So the encoder follows what the accumulator holds. A result needs no store if
 * all its reads come while it is still there, which is known only when something replaces it. */
#include "jit/wide/steps.h"

enum {
    NOTHING = WIDE_ZERO /* in the accumulator, which never holds a uniform word */
};

typedef struct encoder {
    const wide_builder *b;
    wide_op *ops;
    const uint32_t *op_at; /* by step: the index of its op, or of the next one if it has none */
    uint32_t work;         /* of the ops since the latest jump */

    wide_word held;
    uint32_t reads_served;
    wide_op *producer;           /* of what is held; it has a handler that stores, until we know better */
    wide_handler *without_store; /* its other handler */
} encoder;

static const wide_word_info *info_of(const encoder *e, wide_word word)
{
    return &e->b->words.data[word];
}

static void empty_accumulator(encoder *e)
{
    const wide_word_info *held = info_of(e, e->held);
    if (e->held != NOTHING && held->writes == 1 && held->reads == e->reads_served)
        e->producer->handler = e->without_store;
    e->held = NOTHING;
}

/* Where a step finds a source. It counts as one read. */
static wide_place find(encoder *e, wide_word word)
{
    if (!info_of(e, word)->is_varying)
        return WIDE_IN_UNIFORM;
    e->reads_served += word == e->held;
    return word == e->held ? WIDE_IN_ACCUMULATOR : WIDE_IN_ROW;
}

static void encode_arithmetic(encoder *e, const wide_step *step, wide_op *op)
{
    const wide_arithmetic *arithmetic = e->b->machine->arithmetic[step->opcode];
    const wide_word result = step->words[0], *sources = &step->words[1];
    wide_place in[WIDE_MAX_SOURCES] = {0};
    for (unsigned i = 0; i < step->source_count; i++)
        in[i] = find(e, sources[i]);
    bool swaps = arithmetic->commutes && in[0] > in[1];
    for (unsigned i = 0; i < step->source_count; i++)
        op->sources[i < 2 ? i ^ swaps : i] = info_of(e, sources[i])->offset;
    op->result = info_of(e, result)->offset;

    wide_mode mode = !info_of(e, result)->is_varying            ? WIDE_ONCE
                     : e->b->width == e->b->machine->full_width ? WIDE_CHAIN_AND_ROW
                                                                : WIDE_LOOP;
    op->handler = arithmetic->handlers[mode][in[swaps]][in[!swaps]][in[2]];
    if (mode != WIDE_CHAIN_AND_ROW)
        return;
    empty_accumulator(e);
    e->held = result;
    e->reads_served = 0;
    e->producer = op;
    e->without_store = arithmetic->handlers[WIDE_CHAIN][in[swaps]][in[!swaps]][in[2]];
}

static void encode_call(encoder *e, const wide_step *step, wide_op *op)
{
    size_t count = (size_t)step->result_count + step->source_count;
    wide_operand *operands = arena_array(e->b->kept, wide_operand, count);
    for (size_t i = 0; i < count; i++) {
        const wide_word_info *word = info_of(e, step->words[i]);
        operands[i] = (wide_operand){word->offset, word->is_varying ? WIDE_WORD_SIZE : 0};
    }
    step->call->results = operands;
    step->call->sources = operands + step->result_count;
    *op = (wide_op){e->b->machine->call, .call = step->call};
    empty_accumulator(e);
}

static void encode_jump(encoder *e, const wide_step *step, wide_op *op)
{
    const wide_machine *machine = e->b->machine;
    op->jump.work = e->work;
    op->jump.distance = (int32_t)(&e->ops[e->op_at[e->b->labels.data[step->label]]] - op);
    e->work = 0;
    if (step->kind == WIDE_STEP_REPEAT) {
        op->handler = machine->leave;
        op->jump.loop = step->loop;
        return;
    }
    wide_word condition = step->words[0];
    op->handler = condition == WIDE_ZERO ? machine->jump : machine->jump_if_none[find(e, condition)];
    op->jump.condition = info_of(e, condition)->offset;
}

/* Finds the steps that need an op, and returns the index of each step's op, and then the number of ops. It
 * goes backwards, so that a jump over nothing but such jumps is dropped too. */
static const uint32_t *number_ops(const wide_builder *b, bool *is_jump_target)
{
    const size_t count = b->steps.count;
    uint32_t *ops_from = arena_array(b->scratch, uint32_t, count + 1); /* from each step to the end */
    for (size_t i = count; i--;) {
        const wide_step *step = &b->steps.data[i];
        bool jumps = step->kind == WIDE_STEP_JUMP || step->kind == WIDE_STEP_REPEAT;
        if (step->kind == WIDE_STEP_JUMP)
            jumps = ops_from[b->labels.data[step->label]] != ops_from[i + 1];
        if (jumps)
            is_jump_target[step->label] = true;
        ops_from[i] =
            ops_from[i + 1] + (jumps || step->kind == WIDE_STEP_ARITHMETIC || step->kind == WIDE_STEP_CALL);
    }
    for (size_t i = count + 1; i--;)
        ops_from[i] = ops_from[0] - ops_from[i];
    return ops_from;
}

void wide_encode(const wide_builder *b, wide_program *program)
{
    bool *is_jump_target = arena_array(b->scratch, bool, b->labels.count);
    encoder e = {b, .op_at = number_ops(b, is_jump_target)};
    const uint32_t op_count = e.op_at[b->steps.count];
    program->ops = e.ops = arena_array(b->kept, wide_op, op_count + 1);
    for (size_t i = 0, skippable_until = 0; i < b->steps.count; i++) {
        const wide_step *step = &b->steps.data[i];
        if (step->kind == WIDE_STEP_LABEL && is_jump_target[step->label])
            empty_accumulator(&e);
        if (e.op_at[i] == e.op_at[i + 1])
            continue;
        e.work += step->work;
        program->least_work += i < skippable_until ? 0 : step->work;
        if (step->kind == WIDE_STEP_JUMP)
            skippable_until = MAX(skippable_until, b->labels.data[step->label]);
        (step->kind == WIDE_STEP_ARITHMETIC ? encode_arithmetic
         : step->kind == WIDE_STEP_CALL     ? encode_call
                                            : encode_jump)(&e, step, &e.ops[e.op_at[i]]);
    }
    e.ops[op_count] = (wide_op){b->machine->leave, .jump = {.work = e.work, .distance = 1}};
}
