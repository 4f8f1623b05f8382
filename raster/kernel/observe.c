/* Packs a report's values into the arguments of an `invoke`, and counts lanes with ballots. */
#include "raster/kernel/observe.h"

enum {
    MAX_WORDS = (IR_INVOKE_MAX_SOURCES - IR_INVOKE_FIRST_ARGUMENT) * IR_MAX_COMPONENTS
};

/* Every kernel's first parameter is the address of its uniforms. */
#define OBSERVING(b, field)                                              \
    raster_read(b, IR_I64, ir_emit_imm(b, IR_OP_PARAM, IR_I64, 0), NULL, \
                offsetof(raster_uniforms, observing.field))

static unsigned split_into_words(ir_builder *b, ir_instr *value, ir_instr **words)
{
    if (value->type == IR_BOOL)
        value = ir_select(b, value, ir_i32(b, 1), ir_i32(b, 0));
    if (ir_type_is_float(value->type))
        value = ir_bitcast(b, ir_type_as_int(value->type), ir_fcanon(b, value));
    words[0] = value->type == IR_I32 ? value : ir_uconvert(b, IR_I32, value);
    if (value->type != IR_I64)
        return 1;
    words[1] = ir_uconvert(b, IR_I32, ir_ushr(b, value, ir_const_bits(b, IR_I64, 32)));
    return 2;
}

void raster_build_report(ir_builder *b, ir_instr *condition, uint32_t site, ir_instr *event, unsigned count,
                         ir_instr *const *values)
{
    ir_instr *branch = ir_begin_if(b, condition), *words[MAX_WORDS] = {event ?: ir_i32(b, 0)};
    unsigned word_count = 1, source_count = IR_INVOKE_FIRST_ARGUMENT;
    for (unsigned i = 0; i < count; i++)
        word_count += split_into_words(b, values[i], &words[word_count]);
    ir_instr *sources[IR_INVOKE_MAX_SOURCES] = {OBSERVING(b, report), OBSERVING(b, run),
                                                ir_const_bits(b, IR_I64, (uint64_t)word_count << 32 | site)};
    for (unsigned i = 0; i < word_count; i += IR_MAX_COMPONENTS)
        sources[source_count++] = ir_vec(b, MIN(word_count - i, IR_MAX_COMPONENTS), &words[i]);
    ir_emit_array(b, IR_OP_INVOKE, IR_I32, source_count, sources);
    ir_end(b, branch);
}

static void update_counter(ir_builder *b, uint32_t offset, ir_op op, ir_instr *value)
{
    ir_instr *counters = OBSERVING(b, counters);
    ir_store(b, counters, NULL, offset,
             ir_alu(b, op, ir_load(b, IR_I64, counters, NULL, offset, IR_SAFE), value, NULL));
}

/* The second source, if there is one, is a loop's trips so far, which all its active lanes have in common. */
static void count(ir_builder *b, const ir_instr *observe, ir_instr *condition, unsigned width)
{
    uint32_t start = observe->imm[0] * sizeof(observe_counter);
    ir_instr *lanes = ir_bit_count(b, ir_ballot(b, condition, 0));
    if (width > 64)
        lanes = ir_iadd(b, lanes, ir_bit_count(b, ir_ballot(b, condition, 1)));
    ir_instr *waves = ir_umin(b, lanes, ir_const_bits(b, IR_I64, 1));
    update_counter(b, start + offsetof(observe_counter, lanes), IR_OP_IADD, lanes);
    update_counter(b, start + offsetof(observe_counter, waves), IR_OP_IADD, waves);
    if (observe->source_count > 1)
        update_counter(b, start + offsetof(observe_counter, most), IR_OP_UMAX,
                       ir_imul(b, waves, ir_uconvert(b, IR_I64, ir_source(observe, 1))));
}

void raster_build_observation(ir_builder *b, const raster_kernel_source *source, const ir_instr *observe,
                              ir_instr *is_real, raster_traced_lanes traced)
{
    ir_instr *condition = is_real ? ir_and(b, ir_source(observe, 0), is_real) : ir_source(observe, 0);
    if (observe->imm[1]) {
        count(b, observe, condition, source->width);
        return;
    }
    if (traced.is_traced && source->shader->observed->sites.data[observe->imm[0]].kind < OBSERVE_PRINT)
        condition = ir_and(b, condition, traced.is_traced);
    ir_instr *values[MAX_WORDS];
    unsigned value_count = 0;
    for (unsigned i = 1; i < observe->source_count; i++)
        values[value_count++] = ir_source(observe, i);
    raster_build_report(b, condition, observe->imm[0], traced.event, value_count, values);
}
