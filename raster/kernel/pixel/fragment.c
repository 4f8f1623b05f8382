/* The fragment kernel: interpolation, the shader, any tests that depend on it, and blending. A wave takes its
 * quads from a list, so it may hold parts of several triangles. Uncovered lanes run too, as helpers.
 * Its twin for blocks has the same body in other loops. */
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/pixel/block.h"
#include "raster/kernel/pixel/inputs.h"
#include "raster/kernel/texel.h"

enum {
    ALPHA = 3
};

typedef struct fragment_stage {
    raster_inputs inputs;
    ir_instr *may_end, *passed; /* variables */

    /* For each sample that the shader is run for. */
    raster_pixels samples[RASTER_MAX_SAMPLES];
    ir_instr *masks[RASTER_MAX_SAMPLES];
    raster_verdict verdicts[RASTER_MAX_SAMPLES];
} fragment_stage;

static ir_instr *fragment_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const fragment_stage *stage = context;
    ir_builder *b = &builder->b;
    switch (instr->op) {
    case IR_OP_IS_HELPER:
        return ir_get(b, IR_BOOL, builder->is_helper);
    case IR_OP_DISCARD:
        ir_set(b, builder->is_helper, ir_bool(b, true));
        if (instr->imm[0])
            ir_set(b, stage->may_end, ir_bool(b, true));
        return NULL;
    default:
        return raster_read_input(&stage->inputs, instr);
    }
}

static bool is_final_discard(const ir_instr *instr)
{
    return instr->op == IR_OP_DISCARD && instr->imm[0];
}

static bool holds_final_discard(const ir_instr *loop)
{
    ir_foreach_nested (instr, loop) {
        if (is_final_discard(instr))
            return true;
    }
    return false;
}

/* A discarded lane runs on, to keep its quad's derivatives right, but only as far as the next loop or load
 * from a buffer address: the shader may rely on the discard for that loop to end, or that address to be
 * valid. */
static void end_lanes_at_loops(const raster_builder *builder, ir_instr *may_end)
{
    bool is_past_discard = false;
    ir_foreach_nested (instr, builder->shader) {
        is_past_discard |= is_final_discard(instr);
        if (instr->op != IR_OP_LOOP && (instr->op != IR_OP_LOAD || (instr->flags & IR_SAFE)))
            continue;
        ir_builder b = ir_builder_before(builder->b.fn, instr);
        if (holds_final_discard(instr))
            b.cursor = ir_at_start(ir_body(instr));
        else if (!is_past_discard)
            continue;
        ir_break_if(&b, ir_get(&b, IR_BOOL, may_end), builder->shader);
    }
}

/* A lane that runs on after a final discard counts as inactive in ballots, reductions and scans. */
static void leave_out_ended_lanes(const raster_builder *builder, ir_instr *may_end)
{
    ir_foreach_nested (instr, builder->shader) {
        if (instr->op != IR_OP_BALLOT && instr->op != IR_OP_REDUCE && instr->op != IR_OP_SCAN)
            continue;
        ir_builder b = ir_builder_before(builder->b.fn, instr);
        ir_instr *value = ir_source(instr, 0);
        uint64_t nothing = instr->op == IR_OP_BALLOT ? 0 : ir_combiner_identity(instr->imm[0], value->type);
        ir_set_source(
            instr, 0,
            ir_select(&b, ir_get(&b, IR_BOOL, may_end), ir_const_bits(&b, value->type, nothing), value));
    }
}

static void run_shader(raster_builder *builder, fragment_stage *stage, ir_instr *is_covered)
{
    ir_builder *b = &builder->b;
    const raster_shader *shader = builder->source->shader;
    builder->pixel[0] = stage->inputs.pixels.x;
    builder->pixel[1] = stage->inputs.pixels.y;
    builder->is_helper = ir_variable(b, ir_not(b, is_covered));
    stage->may_end = ir_variable(b, ir_bool(b, false));
    if (shader->discards)
        end_lanes_at_loops(builder, stage->may_end);
    if (shader->discards && shader->observes_wave)
        leave_out_ended_lanes(builder, stage->may_end);
    raster_builder_run_shader(builder, fragment_op, stage);
}

/* NULL if the shader does not write it. */
static ir_instr *builtin_output(raster_builder *builder, ir_builtin builtin, ir_type type)
{
    ir_instr *variable = builder->builtin_outputs[builtin];
    return variable ? raster_builder_output(builder, variable, type, 0) : NULL;
}

/* Whether a sample outlives discards, the shader's sample mask, and alpha to coverage. That last keeps the
 * whole number of samples that is nearest to alpha's share, from the first on. */
static ir_instr *is_kept(raster_builder *builder, ir_instr *sample)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    ir_instr *kept =
        builder->source->shader->discards ? ir_not(b, ir_get(b, IR_BOOL, builder->is_helper)) : ir_bool(b, true);
    ir_instr *mask = builtin_output(builder, IR_BUILTIN_SAMPLE_MASK, IR_I32);
    if (mask)
        kept = ir_and(b, ir_ine(b, raster_and_imm(b, ir_ushr(b, mask, sample), 1), ir_i32(b, 0)), kept);
    if (key->alpha_to_coverage) {
        float share = key->is_multisampled ? 1.0f / RASTER_MAX_SAMPLES : 1;
        ir_instr *least = ir_ffma(b, ir_i2f(b, IR_F32, sample), ir_f32(b, share), ir_f32(b, share / 2));
        kept =
            ir_and(b, ir_fle(b, least, raster_builder_output(builder, builder->outputs[0], IR_F32, ALPHA)), kept);
    }
    return kept;
}

static void write_target(raster_builder *builder, const fragment_stage *stage, unsigned location)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    const raster_target_key *target = &key->targets[location];
    ir_type type = raster_value_type(raster_format_get(target->format));
    raster_sources sources;
    for (unsigned c = 0; c < 4; c++) {
        sources.first[c] = raster_builder_output(builder, builder->outputs[location], type, c);
        sources.second[c] =
            raster_builder_output(builder, builder->outputs[IR_SECOND_SOURCE + location], type, c);
    }
    if (key->alpha_to_one && location == 0 && type == IR_F32)
        sources.first[ALPHA] = ir_f32(b, 1);
    ir_instr *buffer = raster_fragment_param(b, IR_I64, colors[location]);
    for (unsigned s = 0; s < stage->inputs.pixels.sample_count; s++)
        raster_write_color(&stage->samples[s], target, buffer, &sources, stage->masks[s]);
}

/* Whether the tests can go ahead of the shader, with only their writes left to wait for it. */
static bool tests_first(const raster_kernel_source *source)
{
    const raster_shader *shader = source->shader;
    return !shader->writes_depth && !shader->writes_stencil && !shader->writes_buffers &&
           !raster_marks_failures(&source->key->fragment.depth);
}

/* Returns the lanes that have any sample. */
static ir_instr *find_samples(const raster_kernel_source *source, fragment_stage *stage, ir_instr *exists)
{
    const raster_pixels *p = &stage->inputs.pixels;
    ir_builder *b = p->b;
    ir_instr *is_covered = ir_bool(b, false);
    for (unsigned s = 0; s < p->sample_count; s++) {
        stage->samples[s] = raster_pick_sample(p, ir_i32(b, s));
        stage->masks[s] = ir_and(b, raster_has_sample(p, p->coverage, s), exists);
        if (tests_first(source)) {
            stage->verdicts[s] =
                raster_test_sample(&stage->samples[s], &source->key->fragment.depth, NULL, NULL);
            stage->masks[s] = ir_and(b, stage->masks[s], stage->verdicts[s].passes);
        }
        is_covered = ir_or(b, is_covered, stage->masks[s]);
    }
    return is_covered;
}

static void finish_tests(raster_builder *builder, fragment_stage *stage)
{
    ir_builder *b = &builder->b;
    const raster_depth_key *key = &builder->source->key->fragment.depth;
    ir_instr *z = builtin_output(builder, IR_BUILTIN_FRAG_DEPTH, IR_F32);
    ir_instr *reference = builtin_output(builder, IR_BUILTIN_FRAG_STENCIL, IR_I32);
    for (unsigned s = 0; s < stage->inputs.pixels.sample_count; s++) {
        const raster_pixels *p = &stage->samples[s];
        ir_instr *kept = is_kept(builder, stage->inputs.sample ? stage->inputs.sample : ir_i32(b, s));
        raster_verdict verdict =
            tests_first(builder->source) ? stage->verdicts[s] : raster_test_sample(p, key, z, reference);
        stage->masks[s] =
            raster_apply_verdict(p, key, &verdict, ir_and(b, stage->masks[s], kept), stage->passed);
    }
}

static void shade_wave(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    ir_instr *wave = ir_begin_scope(b), *is_covered = find_samples(builder->source, stage, exists);
    if (key->shades_samples || (raster_has_tests(&key->depth) && tests_first(builder->source)))
        ir_break_if(b, ir_not(b, raster_any(b, is_covered)), wave);
    run_shader(builder, stage, is_covered);
    finish_tests(builder, stage);
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (key->targets[i].format)
            write_target(builder, stage, i);
    }
    ir_end(b, wave);
}

static void shade_each_sample(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    ir_builder *b = &builder->b;
    stage->inputs.sample = raster_begin_count(b);
    stage->inputs.pixels = raster_pick_sample(&stage->inputs.pixels, stage->inputs.sample);
    shade_wave(builder, stage, exists);
    raster_end_count(b, stage->inputs.sample, ir_i32(b, 1), ir_i32(b, RASTER_MAX_SAMPLES));
}

static void shade(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    (builder->source->key->fragment.shades_samples ? shade_each_sample : shade_wave)(builder, stage, exists);
}

static void shade_quads(raster_builder *builder, fragment_stage *stage)
{
    ir_builder *b = &builder->b;
    ir_instr *count = raster_fragment_param(b, IR_I32, count), *first = raster_begin_count(b);

    /* The last wave is filled up with copies of the last quad, which write nothing, and which are
     * inactive in a shader that could see them. */
    ir_instr *index = ir_iadd(b, first, raster_nullary(b, IR_OP_QUAD_ID));
    ir_instr *offset =
        raster_mul_imm(b, ir_umin(b, index, raster_add_imm(b, count, -1)), sizeof(raster_quad));
    ir_instr *quad =
        raster_read(b, ir_type_vector(IR_I32, 2), raster_fragment_param(b, IR_I64, quads), offset, 0);
    stage->inputs.pixels = raster_locate_pixels(b, quad, builder->source->key->fragment.is_multisampled);
    builder->records = raster_fragment_param(b, IR_I64, records);
    builder->invocation = ir_iadd(b, raster_mul_imm(b, first, 4), raster_nullary(b, IR_OP_LANE_ID));
    ir_instr *exists = ir_ilt(b, index, count);
    if (builder->source->shader->observes_wave)
        raster_builder_limit_lanes(builder, exists);
    shade(builder, stage, exists);

    raster_end_count(b, first, ir_ushr(b, raster_nullary(b, IR_OP_WAVE_WIDTH), ir_i32(b, 2)), count);
}

static void shade_blocks(raster_builder *builder, fragment_stage *stage)
{
    const raster_kernel_source *source = builder->source;
    raster_block_walk walk;
    stage->inputs.pixels =
        raster_begin_blocks(&builder->b, source->width, source->key->fragment.is_multisampled, &walk);
    shade(builder, stage, ir_bool(&builder->b, true));
    raster_end_blocks(&builder->b, &walk);
}

ir_module *raster_build_fragment_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    bool takes_blocks = source->key->takes_blocks;
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, takes_blocks ? "fragment_blocks" : "fragment");
    ir_builder *b = &builder.b;
    fragment_stage stage = {.inputs.source = source, .passed = ir_variable(b, ir_i32(b, 0))};
    (takes_blocks ? shade_blocks : shade_quads)(&builder, &stage);
    raster_report_count(b, &source->key->fragment.depth, stage.passed);
    return raster_builder_end(&builder);
}
