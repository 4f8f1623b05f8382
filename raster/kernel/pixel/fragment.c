/* The fragment kernel. For each wave it interpolates the inputs, runs the shader, does any late-Z tests, and
 * blends.
 *
 * A wave takes its quads from a list, so it may hold parts of several triangles. The uncovered pixels of a
 * quad run the shader too, as helper lanes: they supply derivatives, and write nothing. A lane that discards
 * becomes a helper lane.
 *
 * With MSAA the shader normally runs once for a pixel, and its outputs are tested and blended for each
 * covered sample. With per-sample shading, the whole body is in a loop over the samples.
 *
 * The block variant has the same body, inside the loops of block.c.
 */
#include "ir/shader/terminate.h"
#include "passes/passes.h"
#include "raster/kernel/pixel/block.h"
#include "raster/kernel/pixel/inputs.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/texel.h"

enum {
    LEAST_SKIPPED_COST = 24 /* in the units of pass_cost */
};

typedef struct fragment_stage {
    raster_inputs inputs;
    ir_instr *passed; /* a variable: the lane's count for an occlusion query */

    /* For each sample that one run of the shader covers: its pixels, the lanes in which it is still to be
     * written, and its test result if the tests come before the shader. */
    raster_pixels samples[RASTER_MAX_SAMPLES];
    ir_instr *masks[RASTER_MAX_SAMPLES];
    raster_test_result test_results[RASTER_MAX_SAMPLES];
} fragment_stage;

/* The shader's shared memory was given to it by the passes, whose offsets need no clamp. */
static ir_instr *access_table(ir_builder *b, const ir_instr *access)
{
    ir_instr *table = raster_fragment_param(b, IR_I64, table), *offset = ir_source(access, 0);
    uint32_t field = 0;
    if (offset->op == IR_OP_IADD && ir_is_const(ir_source(offset, 1)) &&
        pass_bits(ir_source(offset, 1)) < PASS_TABLE_SIZE) {
        field = (uint32_t)pass_bits(ir_source(offset, 1));
        offset = ir_source(offset, 0);
    }
    if (access->op == IR_OP_LOAD_SHARED)
        return ir_load(b, access->type, table, offset, field, IR_SAFE);
    ir_store(b, table, offset, field, ir_source(access, 1));
    return NULL;
}

static void clear_table_header(ir_builder *b)
{
    ir_instr *zeros = ir_const_bits(b, ir_type_vector(IR_I32, 4), 0);
    for (uint32_t offset = 0; offset < PASS_TABLE_HEADER; offset += ir_type_size(zeros->type))
        ir_store(b, raster_fragment_param(b, IR_I64, table), NULL, offset, zeros);
}

static ir_instr *fragment_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const fragment_stage *stage = context;
    ir_builder *b = &builder->b;
    switch (instr->op) {
    case IR_OP_IS_HELPER:
        return ir_get(b, IR_BOOL, builder->is_helper);
    case IR_OP_DISCARD:
        ir_set(b, builder->is_helper, ir_bool(b, true));
        return NULL;
    case IR_OP_LOAD_SHARED:
    case IR_OP_STORE_SHARED:
        return access_table(b, instr);
    default:
        return raster_read_input(&stage->inputs, instr);
    }
}

/* Once all its lanes are helpers, a wave has nothing left to do. The test goes after the last statement that
 * may discard, if enough work follows. */
static void skip_discarded_wave(const raster_builder *builder)
{
    ir_instr *last = NULL;
    unsigned cost = 0;
    ir_foreach_nested (instr, builder->shader) {
        cost = instr->op == IR_OP_DISCARD ? 0 : cost + pass_cost(instr);
        last = instr->op == IR_OP_DISCARD ? instr : last;
    }
    while (last && ir_parent(last) != builder->shader)
        last = ir_parent(last);
    if (!last || !last->next || cost < LEAST_SKIPPED_COST)
        return;
    ir_builder b = ir_builder_before(builder->b.fn, last->next);
    ir_break_if(&b, ir_not(&b, raster_any(&b, ir_not(&b, ir_get(&b, IR_BOOL, builder->is_helper)))),
                builder->shader);
}

static void run_shader(raster_builder *builder, fragment_stage *stage, ir_instr *is_covered)
{
    ir_builder *b = &builder->b;
    const raster_shader *shader = builder->source->shader;
    builder->pixel[0] = stage->inputs.pixels.x;
    builder->pixel[1] = stage->inputs.pixels.y;
    builder->is_helper = ir_variable(b, ir_not(b, is_covered));
    ir_terminate_lanes(b, builder->shader);
    if (!shader->observed && !shader->site_count)
        skip_discarded_wave(builder);
    if (shader->machine_code) {
        raster_pass_inputs_to_simulator(builder, &stage->inputs);
        raster_call_simulator(builder, is_covered);
    }
    raster_builder_run_shader(builder, fragment_op, stage);
}

/* The value that the shader wrote to a built-in, or NULL if it never writes it. */
static ir_instr *builtin_output(raster_builder *builder, ir_builtin builtin, ir_type type)
{
    ir_instr *variable = builder->builtin_outputs[builtin];
    return variable ? raster_builder_output(builder, variable, type, 0) : NULL;
}

/* Whether a sample survives discards, the shader's sample mask, and alpha-to-coverage. Alpha-to-coverage
 * keeps the first n samples, where n is alpha times the sample count, rounded to nearest. */
static ir_instr *is_kept(raster_builder *builder, ir_instr *sample)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    ir_instr *kept = builder->source->shader->discards ? ir_not(b, ir_get(b, IR_BOOL, builder->is_helper))
                                                       : ir_bool(b, true);
    ir_instr *mask = builtin_output(builder, IR_BUILTIN_SAMPLE_MASK, IR_I32);
    if (mask)
        kept = ir_and(b, ir_ine(b, raster_and_imm(b, ir_ushr(b, mask, sample), 1), ir_i32(b, 0)), kept);
    if (key->alpha_to_coverage) {
        float share = 1.0f / (float)(1u << key->samples_log2);
        ir_instr *least = ir_ffma(b, ir_i2f(b, IR_F32, sample), ir_f32(b, share), ir_f32(b, share / 2));
        kept = ir_and(
            b, ir_fle(b, least, raster_builder_output(builder, builder->outputs[0], IR_F32, RASTER_ALPHA)),
            kept);
    }
    return kept;
}

static void write_target(raster_builder *builder, const fragment_stage *stage, unsigned slot)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    const raster_target_key *target = &key->targets[slot];
    const unsigned location = target->location;
    ir_type type = raster_value_type(raster_format_get(target->format));
    raster_blend_sources sources;
    for (unsigned c = 0; c < 4; c++) {
        sources.first[c] = raster_builder_output(builder, builder->outputs[location], type, c);
        sources.second[c] =
            raster_builder_output(builder, builder->outputs[IR_SECOND_SOURCE + location], type, c);
    }
    if (key->alpha_to_one && location == 0 && type == IR_F32)
        sources.first[RASTER_ALPHA] = ir_f32(b, 1);
    if (key->smooths_lines && location == 0 && type == IR_F32)
        sources.first[RASTER_ALPHA] =
            ir_fmul(b, sources.first[RASTER_ALPHA], raster_line_coverage(&stage->inputs));
    ir_instr *buffer = raster_fragment_param(b, IR_I64, colors[slot]);
    for (unsigned s = 0; s < stage->inputs.pixels.sample_count; s++)
        raster_write_color(&stage->samples[s], target, buffer, &sources, stage->masks[s]);
}

/* Whether the late-Z tests can be computed before the shader, so that only their writes wait for it. A wave
 * in which every sample fails can then skip the shader. */
static bool tests_before_shader(const raster_kernel_source *source)
{
    const raster_shader *shader = source->shader;
    return !shader->writes_depth && !shader->writes_stencil && !shader->writes_buffers &&
           !raster_writes_stencil_on_fail(&source->key->fragment.depth);
}

/* Fills in the stage's samples and masks. Returns the lanes that have a sample to shade; the others are
 * helper lanes. `exists` is false in the lanes that only pad the last wave. */
static ir_instr *find_samples(const raster_kernel_source *source, fragment_stage *stage, ir_instr *exists)
{
    const raster_pixels *p = &stage->inputs.pixels;
    ir_builder *b = p->b;
    ir_instr *is_covered = ir_bool(b, false);
    for (unsigned s = 0; s < p->sample_count; s++) {
        stage->samples[s] = raster_pick_sample(p, ir_i32(b, s));
        stage->masks[s] = ir_and(b, raster_has_sample(p, p->coverage, s), exists);
        if (tests_before_shader(source)) {
            stage->test_results[s] =
                raster_test_sample(&stage->samples[s], &source->key->fragment.depth, NULL, NULL);
            if (source->key->is_traced && raster_has_tests(&source->key->fragment.depth))
                raster_tap_test(&stage->samples[s], &stage->test_results[s], stage->masks[s]);
            stage->masks[s] = ir_and(b, stage->masks[s], stage->test_results[s].passes);
        }
        is_covered = ir_or(b, is_covered, stage->masks[s]);
    }
    return is_covered;
}

/* Late-Z: removes from the masks the samples that the shader drops or that fail a test, and writes depth and
 * stencil. Returns the lanes in which the shader has kept some sample. */
static ir_instr *finish_tests(raster_builder *builder, fragment_stage *stage)
{
    ir_builder *b = &builder->b;
    ir_instr *keeps_any = ir_bool(b, false);
    const raster_depth_key *key = &builder->source->key->fragment.depth;
    ir_instr *z = builtin_output(builder, IR_BUILTIN_FRAG_DEPTH, IR_F32);
    ir_instr *reference = builtin_output(builder, IR_BUILTIN_FRAG_STENCIL, IR_I32);
    for (unsigned s = 0; s < stage->inputs.pixels.sample_count; s++) {
        const raster_pixels *p = &stage->samples[s];
        ir_instr *kept = is_kept(builder, stage->inputs.sample ? stage->inputs.sample : ir_i32(b, s));
        raster_test_result result = tests_before_shader(builder->source)
                                        ? stage->test_results[s]
                                        : raster_test_sample(p, key, z, reference);
        kept = ir_and(b, stage->masks[s], kept);
        if (builder->source->key->is_traced) {
            keeps_any = ir_or(b, keeps_any, kept);
            if (!tests_before_shader(builder->source) && raster_has_tests(key))
                raster_tap_test(p, &result, kept);
        }
        stage->masks[s] = raster_apply_test_result(p, key, &result, kept, stage->passed);
    }
    return keeps_any;
}

/* Tells a trace which samples the traced pixel has left. `first` may be NULL. */
static void tap_samples(raster_builder *builder, const fragment_stage *stage, uint32_t site,
                        ir_instr *is_covered, ir_instr *first)
{
    if (!builder->source->key->is_traced)
        return;
    ir_builder *b = &builder->b;
    ir_instr *values[] = {
        first, raster_pack_masks(b, stage->masks, stage->inputs.pixels.sample_count, stage->inputs.sample)};
    raster_build_report(b, ir_and(b, builder->traced.is_traced, is_covered), site, builder->traced.event,
                        1 + (first != NULL), values + !first);
}

static void shade_wave(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    ir_builder *b = &builder->b;
    const raster_fragment_key *key = &builder->source->key->fragment;
    ir_instr *wave = ir_begin_scope(b), *is_covered = find_samples(builder->source, stage, exists);
    if (key->shades_samples || (raster_has_tests(&key->depth) && tests_before_shader(builder->source)))
        ir_break_if(b, ir_not(b, raster_any(b, is_covered)), wave);
    if (builder->source->key->is_traced)
        builder->traced = raster_find_traced_lanes(&stage->inputs.pixels);
    tap_samples(builder, stage, RASTER_TAP_SHADE, is_covered, NULL);
    run_shader(builder, stage, is_covered);
    ir_instr *is_kept_by_shader = finish_tests(builder, stage);
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        if (key->targets[i].format)
            write_target(builder, stage, i);
    }
    tap_samples(builder, stage, RASTER_TAP_WRITE, is_covered, is_kept_by_shader);
    ir_end(b, wave);
}

static void shade_each_sample(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    ir_builder *b = &builder->b;
    stage->inputs.sample = raster_begin_counted_loop(b);
    stage->inputs.pixels = raster_pick_sample(&stage->inputs.pixels, stage->inputs.sample);
    shade_wave(builder, stage, exists);
    raster_end_counted_loop(b, stage->inputs.sample, ir_i32(b, 1),
                            ir_i32(b, stage->inputs.pixels.pattern.count));
}

static void shade(raster_builder *builder, fragment_stage *stage, ir_instr *exists)
{
    (builder->source->key->fragment.shades_samples ? shade_each_sample : shade_wave)(builder, stage, exists);
}

static void shade_quads(raster_builder *builder, fragment_stage *stage)
{
    ir_builder *b = &builder->b;
    ir_instr *count = raster_fragment_param(b, IR_I32, count), *first = raster_begin_counted_loop(b);

    /* The last wave is padded with copies of the last quad. The copies write nothing, and are made inactive
     * if the shader could observe them through subgroup ops. */
    ir_instr *index = ir_iadd(b, first, raster_nullary(b, IR_OP_QUAD_ID));
    const raster_fragment_key *key = &builder->source->key->fragment;
    const unsigned sample_count = 1u << key->samples_log2;
    const ir_type type = raster_quad_type(sample_count);
    ir_instr *offset = raster_mul_imm(b, ir_umin(b, index, raster_add_imm(b, count, -1)), ir_type_size(type));
    ir_instr *quad = raster_read(b, type, raster_fragment_param(b, IR_I64, quads), offset, 0);
    stage->inputs.pixels = raster_locate_pixels(b, quad, raster_pattern_of(key));
    builder->records = raster_fragment_param(b, IR_I64, records);
    builder->invocation =
        ir_iadd(b, raster_mul_imm(b, first, RASTER_QUAD_PIXELS), raster_nullary(b, IR_OP_LANE_ID));
    ir_instr *exists = ir_ilt(b, index, count);
    if (builder->source->shader->observes_wave)
        raster_builder_limit_lanes(builder, exists);
    shade(builder, stage, exists);

    raster_end_counted_loop(b, first, raster_quads_in_wave(b), count);
}

static void shade_blocks(raster_builder *builder, fragment_stage *stage)
{
    const raster_kernel_source *source = builder->source;
    const raster_fragment_key *key = &source->key->fragment;
    raster_block_loop loops;
    stage->inputs.pixels = raster_begin_blocks(&builder->b, source->width, raster_pattern_of(key), &loops);
    shade(builder, stage, ir_bool(&builder->b, true));
    raster_end_blocks(&builder->b, &loops);
}

ir_module *raster_build_fragment_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    bool takes_blocks = source->key->takes_blocks;
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, takes_blocks ? "fragment_blocks" : "fragment");
    ir_builder *b = &builder.b;
    fragment_stage stage = {.inputs.source = source, .passed = ir_variable(b, ir_i32(b, 0))};
    if (source->shader->module->info.shared_size)
        clear_table_header(b);
    (takes_blocks ? shade_blocks : shade_quads)(&builder, &stage);
    raster_add_samples_passed(b, &source->key->fragment.depth, stage.passed);
    return raster_builder_end(&builder);
}
