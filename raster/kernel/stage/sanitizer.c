/* Both do nothing in a lane that has nothing to say, so that sound code costs only a branch. */
#include "raster/kernel/stage/sanitizer.h"

#include "passes/check/check.h"

#define CHECKING(builder, field) \
    raster_read(&(builder)->b, IR_I64, (builder)->uniforms, NULL, offsetof(raster_uniforms, checking.field))

void raster_build_check_report(raster_builder *builder, const ir_instr *report)
{
    ir_builder *b = &builder->b;
    ir_instr *bits = ir_source(report, 0),
             *has_records = ir_ine(b, builder->records, ir_const_bits(b, IR_I64, 0));
    size_t stride = check_word_count(builder->source->shader->site_count) * sizeof(uint32_t);
    ir_instr *branch = ir_begin_if(b, ir_and(b, has_records, ir_ine(b, bits, ir_i32(b, 0))));
    /* The samples of a pixel share one record, so the new bits are ORed into it. */
    ir_instr *offset = raster_mul_imm(b, builder->invocation, stride);
    uint32_t word = report->imm[0] * sizeof(uint32_t);
    ir_store(b, builder->records, offset, word,
             ir_or(b, ir_load(b, IR_I32, builder->records, offset, word, 0), bits));
    ir_end(b, branch);
}

ir_instr *raster_build_probe(raster_builder *builder, const ir_instr *probe)
{
    ir_builder *b = &builder->b;
    ir_instr *condition = ir_source(probe, 0), *base = ir_source(probe, 1),
             *is_real = raster_builder_may_write(builder);
    uint64_t number = probe->imm[0];
    if (is_real)
        condition = ir_and(b, condition, is_real);
    if (base->op == IR_OP_RESOURCE) {
        uint32_t binding = raster_binding_index(&builder->source->linkage->resources, base);
        ir_instr *watch = raster_read(b, IR_I8, CHECKING(builder, watches), NULL, binding);
        condition = ir_and(b, condition, ir_ine(b, watch, ir_const_bits(b, IR_I8, 0)));
        number |= (uint64_t)binding << 32;
    }
    ir_instr *answer = ir_variable(b, ir_i32(b, 0)), *branch = ir_begin_if(b, condition);
    ir_instr *sources[IR_INVOKE_MAX_SOURCES] = {CHECKING(builder, probe), CHECKING(builder, run),
                                                ir_const_bits(b, IR_I64, number), builder->invocation};
    for (unsigned i = 1; i < probe->source_count; i++)
        sources[IR_INVOKE_FIRST_ARGUMENT + i] = ir_source(probe, i);
    ir_set(b, answer,
           ir_emit_array(b, IR_OP_INVOKE, IR_I32, IR_INVOKE_FIRST_ARGUMENT + probe->source_count, sources));
    ir_end(b, branch);
    return ir_get(b, IR_I32, answer);
}
