/* The observations of a trace that need nothing from the SPIR-V: loops, samples, discards and outputs. */
#include "ir/sampling.h"
#include "passes/observe/steps.h"

static ir_builder builder_after(ir_function *fn, const ir_instr *instr)
{
    return (ir_builder){fn, ir_after(instr), instr->source_location, IR_PRECISE};
}

static void add_loop(ir_function *fn, ir_instr *loop, ir_instr *body, ir_observations *o)
{
    ir_builder b = ir_builder_before(fn, loop);
    ir_observe(&b, o, OBSERVE_LOOP, NULL, NULL);
    b.cursor = ir_before(body);
    ir_observe(&b, o, OBSERVE_ROUND, NULL, NULL);
    b.cursor = ir_after(loop);
    if (!ir_is_terminator(loop))
        ir_observe(&b, o, OBSERVE_LOOP_END, NULL, NULL);
}

/* The mip level that a sample asks for, or NULL where gradients choose it. */
static ir_instr *find_level(ir_builder *b, const ir_instr *sample)
{
    if (sample->op == IR_OP_FETCH)
        return ir_source(sample, 2);
    if (sample->op != IR_OP_SAMPLE)
        return sample->op == IR_OP_SAMPLE_LOD ? ir_source(sample, IR_SOURCE_LOD) : NULL;
    ir_instr *query =
        ir_emit(b, IR_OP_QUERY_LOD, ir_type_vector(IR_F32, 2), ir_source(sample, IR_SOURCE_IMAGE),
                ir_source(sample, IR_SOURCE_SAMPLER), ir_source(sample, IR_SOURCE_COORDINATES));
    query->imm[0] = sample->imm[0];
    ir_instr *bias = ir_source(sample, IR_SOURCE_LOD);
    return ir_is_const(bias) && !bias->constant->bits[0] ? ir_extract(b, query, 0)
                                                         : ir_fadd(b, ir_extract(b, query, 1), bias);
}

static void add_sample(ir_function *fn, ir_instr *sample, ir_observations *o)
{
    ir_builder b = builder_after(fn, sample);
    const ir_instr *image = ir_source(sample, IR_SOURCE_IMAGE);
    const char *name =
        image->op == IR_OP_RESOURCE ? hash_map_get(&o->resource_names, image->imm, sizeof(ir_binding)) : NULL;
    ir_instr *groups[] = {ir_source(sample, ir_takes_sampler(sample) ? IR_SOURCE_COORDINATES : 1),
                          find_level(&b, sample), sample};
    ir_observed list = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (groups[i])
            ir_observed_add(&b, &list, groups[i], /*is_signed=*/true);
        ir_observed_end_group(&list);
    }
    ir_observe(&b, o, OBSERVE_SAMPLE, name ?: "a texture", &list);
}

void observe_add_flow(ir_function *fn, ir_observations *o)
{
    pass_instrs loops = loop_list(fn), bodies = {0};
    array_foreach (loop, &loops)
        pass_push(fn, &bodies, loop_body_start(*loop));
    /* A body may start with an inner loop, whose own observation must come second. */
    for (size_t i = bodies.count; i-- > 0;)
        add_loop(fn, loops.data[i], bodies.data[i], o);
    ir_foreach_nested (instr, fn->root) {
        bool is_sample = (ir_takes_sampler(instr) && instr->op != IR_OP_QUERY_LOD) ||
                         instr->op == IR_OP_FETCH || instr->op == IR_OP_LOAD_IMAGE;
        ir_builder b = ir_builder_before(fn, instr);
        if (is_sample)
            add_sample(fn, instr, o);
        else if (instr->op == IR_OP_DISCARD)
            ir_observe(&b, o, OBSERVE_DISCARD, NULL, NULL);
    }
}

void observe_add_outputs(ir_function *fn, ir_observations *o)
{
    ir_foreach_instr (store, ir_body(fn->root)) {
        if (store->op != IR_OP_STORE_OUTPUT)
            continue;
        ir_builder b = ir_builder_before(fn, store);
        ir_observed list = {0};
        ir_observed_add(&b, &list, ir_source(store, 0), /*is_signed=*/false);
        ir_observed_end_group(&list);
        ir_observe(&b, o, OBSERVE_OUTPUT, arena_printf(fn->module->arena, "%u", store->imm[0]), &list);
    }
}
