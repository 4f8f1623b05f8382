/* The depth bounds, stencil and depth tests, and the kernel that runs them ahead of shading.
 *
 * That kernel takes one quad at a time. So quads that overlap need no care, and the survivors can be packed
 * as they go, which keeps the waves of the fragment kernel full. Its twin takes a block at a time.
 */
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/pixel/block.h"
#include "raster/kernel/texel.h"

/* `x` and `y` are f32, or i32 and not negative. */
static ir_instr *compare(ir_builder *b, VkCompareOp op, ir_instr *x, ir_instr *y)
{
    static const struct {
        ir_op of_integers, of_floats;
        bool swapped;
    } tests[] = {
        [VK_COMPARE_OP_LESS] = {IR_OP_ILT, IR_OP_FLT, false},
        [VK_COMPARE_OP_EQUAL] = {IR_OP_IEQ, IR_OP_FEQ, false},
        [VK_COMPARE_OP_LESS_OR_EQUAL] = {IR_OP_ILE, IR_OP_FLE, false},
        [VK_COMPARE_OP_GREATER] = {IR_OP_ILT, IR_OP_FLT, true},
        [VK_COMPARE_OP_NOT_EQUAL] = {IR_OP_INE, IR_OP_FNE, false},
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = {IR_OP_ILE, IR_OP_FLE, true},
    };
    if (op == VK_COMPARE_OP_NEVER || op >= VK_COMPARE_OP_ALWAYS)
        return ir_bool(b, op != VK_COMPARE_OP_NEVER);
    return ir_alu(b, x->type == IR_F32 ? tests[op].of_floats : tests[op].of_integers,
                  tests[op].swapped ? y : x, tests[op].swapped ? x : y, NULL);
}

/* A depth as the format holds it: an f32, or the level of a UNORM. */
static ir_instr *quantize(ir_builder *b, const raster_depth_key *key, ir_instr *z)
{
    const raster_format *format = raster_format_get(key->format);
    if (format->encoding != RASTER_SFLOAT)
        return raster_encode_channel(b, format, z, 0);
    return key->is_unrestricted ? ir_fcanon(b, z) : raster_clamp(b, z, 0, 1);
}

static ir_instr *load_depth(const raster_pixels *p, const raster_format *format)
{
    ir_builder *b = p->b;
    ir_instr *texel = raster_load_pixels(p, format, raster_fragment_param(b, IR_I64, depth));
    if (format->encoding == RASTER_SFLOAT)
        return ir_bitcast(b, IR_F32, texel);
    return texel->type == IR_I32 ? raster_and_imm(b, texel, bit_mask(format->channels[0].bits))
                                 : ir_uconvert(b, IR_I32, texel);
}

/* Sets all of the verdict but its stencil, as if there were no stencil test. */
static void test_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                       raster_verdict *verdict)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *stored = load_depth(p, format);
    if (key->tests_bounds) {
        ir_instr *least = quantize(b, key, raster_uniform(b, IR_F32, depth_bounds[0]));
        ir_instr *greatest = quantize(b, key, raster_uniform(b, IR_F32, depth_bounds[1]));
        ir_instr *is_above = compare(b, VK_COMPARE_OP_LESS_OR_EQUAL, least, stored);
        verdict->is_in_bounds =
            ir_and(b, is_above, compare(b, VK_COMPARE_OP_LESS_OR_EQUAL, stored, greatest));
    }
    if (key->clamps) {
        z = raster_greater(b, z, raster_uniform(b, IR_F32, depth_range[0]));
        z = raster_lesser(b, z, raster_uniform(b, IR_F32, depth_range[1]));
    }
    z = quantize(b, key, z);
    verdict->passes = ir_and(b, compare(b, key->compare, z, stored), verdict->is_in_bounds);
    verdict->depth =
        z->type == IR_F32 ? ir_bitcast(b, IR_I32, z) : ir_uconvert(b, raster_texel_type(format), z);
}

/* Only the low 8 bits of the result count. */
static ir_instr *stencil_op(ir_builder *b, VkStencilOp op, ir_instr *stored, ir_instr *reference)
{
    switch (op) {
    case VK_STENCIL_OP_ZERO:
        return ir_i32(b, 0);
    case VK_STENCIL_OP_REPLACE:
        return reference;
    case VK_STENCIL_OP_INCREMENT_AND_CLAMP:
        return ir_imin(b, raster_add_imm(b, stored, 1), ir_i32(b, UINT8_MAX));
    case VK_STENCIL_OP_DECREMENT_AND_CLAMP:
        return ir_imax(b, raster_add_imm(b, stored, -1), ir_i32(b, 0));
    case VK_STENCIL_OP_INVERT:
        return ir_not(b, stored);
    case VK_STENCIL_OP_INCREMENT_AND_WRAP:
        return raster_add_imm(b, stored, 1);
    case VK_STENCIL_OP_DECREMENT_AND_WRAP:
        return raster_add_imm(b, stored, -1);
    default:
        return stored;
    }
}

static ir_instr *face_uniform(const raster_pixels *p, size_t field)
{
    ir_builder *b = p->b;
    ir_instr *uniforms = raster_fragment_param(b, IR_I64, uniforms);
    ir_instr *front = raster_read(b, IR_I32, uniforms, NULL, offsetof(raster_uniforms, stencil[0]) + field);
    ir_instr *back = raster_read(b, IR_I32, uniforms, NULL, offsetof(raster_uniforms, stencil[1]) + field);
    return ir_select(b, raster_is_front_facing(p), front, back);
}

/* Each face is worked out in full. Where their keys agree, the passes find that the two are one. */
static void test_stencil(const raster_pixels *p, const raster_depth_key *key, ir_instr *reference,
                         raster_verdict *verdict)
{
    ir_builder *b = p->b;
    ir_instr *texel = raster_load_pixels(p, raster_format_get(VK_FORMAT_S8_UINT),
                                         raster_fragment_param(b, IR_I64, stencil));
    ir_instr *stored = ir_uconvert(b, IR_I32, texel), *passes[2], *results[2];
    ir_instr *compared = face_uniform(p, offsetof(raster_stencil_face, compare_mask));
    reference = reference ? reference : face_uniform(p, offsetof(raster_stencil_face, reference));
    ir_instr *left = ir_and(b, reference, compared), *right = ir_and(b, stored, compared);
    for (unsigned i = 0; i < 2; i++) {
        const raster_stencil_key *face = &key->stencil[i];
        ir_instr *on_fail = stencil_op(b, face->on_fail, stored, reference);
        ir_instr *on_depth_fail = stencil_op(b, face->on_depth_fail, stored, reference);
        ir_instr *on_pass = stencil_op(b, face->on_pass, stored, reference);
        passes[i] = compare(b, face->compare, left, right);
        results[i] = ir_select(b, passes[i], ir_select(b, verdict->passes, on_pass, on_depth_fail), on_fail);
    }
    ir_instr *is_front = raster_is_front_facing(p);
    ir_instr *change = ir_xor(b, ir_select(b, is_front, results[0], results[1]), stored);
    change = ir_and(b, change, face_uniform(p, offsetof(raster_stencil_face, write_mask)));
    verdict->stencil = ir_uconvert(b, IR_I8, ir_xor(b, stored, change));
    verdict->passes = ir_and(b, verdict->passes, ir_select(b, is_front, passes[0], passes[1]));
}

raster_verdict raster_test_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                                  ir_instr *reference)
{
    raster_verdict verdict = {.is_in_bounds = ir_bool(p->b, true), .passes = ir_bool(p->b, true)};
    if (key->format)
        test_depth(p, key, z ? z : p->planes.values[RASTER_PLANE_Z], &verdict);
    if (key->tests_stencil)
        test_stencil(p, key, reference, &verdict);
    return verdict;
}

ir_instr *raster_apply_verdict(const raster_pixels *p, const raster_depth_key *key,
                               const raster_verdict *verdict, ir_instr *mask, ir_instr *count)
{
    ir_builder *b = p->b;
    ir_instr *passes = ir_and(b, verdict->passes, mask);
    if (raster_writes_stencil(key)) {
        ir_instr *is_tested = ir_and(b, verdict->is_in_bounds, mask);
        raster_store_pixels(p, raster_fragment_param(b, IR_I64, stencil), verdict->stencil, is_tested);
    }
    if (key->writes)
        raster_store_pixels(p, raster_fragment_param(b, IR_I64, depth), verdict->depth, passes);
    if (key->counts)
        ir_set(b, count,
               ir_iadd(b, ir_select(b, passes, ir_i32(b, 1), ir_i32(b, 0)), ir_get(b, IR_I32, count)));
    return passes;
}

void raster_report_count(ir_builder *b, const raster_depth_key *key, ir_instr *count)
{
    if (!key->counts)
        return;
    ir_instr *sum = ir_emit(b, IR_OP_REDUCE, IR_I32, ir_get(b, IR_I32, count));
    sum->imm[0] = IR_COMBINE_IADD;
    ir_instr *total = raster_fragment_param(b, IR_I64, samples_passed);
    ir_instr *before = ir_load(b, IR_I64, total, NULL, 0, 0);
    ir_store(b, total, NULL, 0, ir_iadd(b, before, ir_uconvert(b, IR_I64, sum)));
}

/* Returns the coverage that is left. */
static ir_instr *test_quad(const raster_pixels *p, const raster_depth_key *key, ir_instr *count)
{
    ir_builder *b = p->b;
    ir_instr *coverage = ir_i32(b, 0);
    for (unsigned s = 0; s < p->sample_count; s++) {
        raster_pixels sample = raster_pick_sample(p, ir_i32(b, s));
        raster_verdict verdict = raster_test_sample(&sample, key, NULL, NULL);
        ir_instr *passes =
            raster_apply_verdict(&sample, key, &verdict, raster_has_sample(p, p->coverage, s), count);
        ir_instr *lanes = ir_uconvert(b, IR_I32, ir_emit(b, IR_OP_BALLOT, IR_I64, passes));
        coverage = ir_or(b, ir_shl(b, lanes, ir_i32(b, 4 * s)), coverage);
    }
    return coverage;
}

static void test_quads(ir_builder *b, const raster_depth_key *key, ir_instr *passed)
{
    ir_instr *quads = raster_fragment_param(b, IR_I64, quads), *kept = ir_variable(b, ir_i32(b, 0));
    ir_instr *i = raster_begin_count(b);
    ir_instr *quad =
        ir_load(b, ir_type_vector(IR_I32, 2), quads, raster_mul_imm(b, i, sizeof(raster_quad)), 0, 0);
    raster_pixels p = raster_locate_pixels(b, quad, key->is_multisampled);
    ir_instr *coverage = test_quad(&p, key, passed);
    ir_instr *words[2] = {ir_extract(b, quad, 0), ir_or(b, p.position, ir_shl(b, coverage, ir_i32(b, 16)))};
    ir_instr *count = ir_get(b, IR_I32, kept);
    ir_store(b, quads, raster_mul_imm(b, count, sizeof(raster_quad)), 0, ir_vec(b, 2, words));
    ir_set(b, kept, ir_iadd(b, count, ir_umin(b, coverage, ir_i32(b, 1))));
    raster_end_count(b, i, ir_i32(b, 1), raster_fragment_param(b, IR_I32, count));

    ir_store(b, raster_fragment_param(b, IR_I64, count_left), NULL, 0, ir_get(b, IR_I32, kept));
}

/* Returns the lanes that pass, as bits. */
static ir_instr *test_block_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *sample,
                                   ir_instr *passed)
{
    raster_pixels picked = raster_pick_sample(p, sample);
    raster_verdict verdict = raster_test_sample(&picked, key, NULL, NULL);
    return ir_ballot(p->b, raster_apply_verdict(&picked, key, &verdict, ir_bool(p->b, true), passed), 0);
}

static void join_into(ir_builder *b, ir_instr *variable, ir_instr *bits)
{
    ir_set(b, variable, ir_or(b, ir_get(b, IR_I64, variable), bits));
}

static void test_blocks(ir_builder *b, const raster_depth_key *key, ir_instr *passed)
{
    ir_instr *results = raster_fragment_param(b, IR_I64, block_results), *none = ir_const_bits(b, IR_I64, 0);
    ir_instr *some_pass = ir_variable(b, none), *some_fail = ir_variable(b, none);
    raster_block_walk walk;
    raster_pixels p = raster_begin_blocks(b, RASTER_BLOCK_PIXELS, key->is_multisampled, &walk);
    ir_instr *bit = ir_shl(b, ir_const_bits(b, IR_I64, 1), ir_uconvert(b, IR_I64, walk.block));

    ir_instr *sample = key->is_multisampled ? raster_begin_count(b) : ir_i32(b, 0);
    ir_instr *lanes = test_block_sample(&p, key, sample, passed);
    ir_instr *index = ir_iadd(b, raster_mul_imm(b, walk.block, RASTER_MAX_SAMPLES), sample);
    ir_store(b, results, raster_mul_imm(b, index, sizeof(uint64_t)), offsetof(raster_block_results, passed),
             lanes);
    join_into(b, some_pass, ir_select(b, ir_ieq(b, lanes, none), none, bit));
    join_into(b, some_fail, ir_select(b, ir_ieq(b, ir_not(b, lanes), none), none, bit));
    if (key->is_multisampled)
        raster_end_count(b, sample, ir_i32(b, 1), ir_i32(b, RASTER_MAX_SAMPLES));
    raster_end_blocks(b, &walk);

    ir_instr *pass = ir_get(b, IR_I64, some_pass), *fail = ir_get(b, IR_I64, some_fail);
    ir_store(b, results, NULL, offsetof(raster_block_results, whole), ir_and(b, pass, ir_not(b, fail)));
    ir_store(b, results, NULL, offsetof(raster_block_results, partial), ir_and(b, pass, fail));
}

ir_module *raster_build_depth_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    const raster_depth_key *key = &source->key->depth;
    bool takes_blocks = source->key->takes_blocks;
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL),
                                         takes_blocks ? "depth_blocks" : "depth");
    ir_builder builder = ir_builder_at_end(fn), *b = &builder;
    ir_instr *passed = ir_variable(b, ir_i32(b, 0));
    (takes_blocks ? test_blocks : test_quads)(b, key, passed);
    raster_report_count(b, key, passed);
    ir_break(b, fn->root);
    return fn->module;
}
