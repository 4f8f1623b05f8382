/* The early-Z kernel, which runs the depth and stencil tests of depth.c before any shading.
 *
 * The kernel tests one quad at a time, in order, so quads of different triangles may overlap. It compacts the
 * list in place as it goes, leaving only the quads in which some sample passed. That keeps the fragment
 * kernel's waves full.
 *
 * The block variant tests a whole 8x8 block as one wave. It reports which blocks passed completely and which
 * in part, and which samples passed in each.
 */
#include "raster/kernel/pixel/block.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/pixel/scan.h"
#include "raster/kernel/stage/builder.h"

/* Tests each sample of one quad, and returns the coverage that passes. */
static ir_instr *test_quad(const raster_pixels *p, const raster_key *whole_key, ir_instr *count)
{
    const raster_depth_key *key = &whole_key->depth;
    ir_builder *b = p->b;
    ir_instr *coverage = ir_i32(b, 0);
    for (unsigned s = 0; s < p->sample_count; s++) {
        raster_pixels sample = raster_pick_sample(p, ir_i32(b, s));
        raster_test_result result = raster_test_sample(&sample, key, NULL, NULL);
        ir_instr *is_covered = raster_has_sample(p, p->coverage, s);
        if (whole_key->is_traced)
            raster_tap_test(&sample, &result, is_covered);
        ir_instr *passes = raster_apply_test_result(&sample, key, &result, is_covered, count);
        ir_instr *lanes = ir_uconvert(b, IR_I32, ir_emit(b, IR_OP_BALLOT, IR_I64, passes));
        coverage = ir_or(b, ir_shl(b, lanes, ir_i32(b, RASTER_QUAD_PIXELS * s)), coverage);
    }
    return coverage;
}

static void test_quads(ir_builder *b, const raster_key *key, ir_instr *passed)
{
    ir_instr *quads = raster_fragment_param(b, IR_I64, quads), *kept = ir_variable(b, ir_i32(b, 0));
    ir_instr *i = raster_begin_counted_loop(b);
    const ir_type type = raster_quad_type(1u << key->depth.samples_log2);
    ir_instr *quad = ir_load(b, type, quads, raster_mul_imm(b, i, ir_type_size(type)), 0, 0);
    raster_pixels p = raster_locate_pixels(b, quad, raster_pattern_of(&key->depth));
    ir_instr *coverage = test_quad(&p, key, passed), *words[IR_MAX_COMPONENTS];
    for (unsigned word = 0; word < ir_type_count(type); word += 2) {
        ir_instr *bits = ir_ushr(b, coverage, ir_i32(b, word / 2 * RASTER_RECORD_BITS));
        words[word] = ir_extract(b, quad, word);
        words[word + 1] = ir_or(b, p.position, ir_shl(b, bits, ir_i32(b, RASTER_COVERAGE_SHIFT)));
    }
    /* The quad is always stored, but the count advances only if some coverage is left. That needs no
     * branch. */
    ir_instr *count = ir_get(b, IR_I32, kept);
    ir_store(b, quads, raster_mul_imm(b, count, ir_type_size(type)), 0,
             ir_vec(b, ir_type_count(type), words));
    ir_set(b, kept, ir_iadd(b, count, ir_umin(b, coverage, ir_i32(b, 1))));
    raster_end_counted_loop(b, i, ir_i32(b, 1), raster_fragment_param(b, IR_I32, count));

    ir_store(b, raster_fragment_param(b, IR_I64, count_left), NULL, 0, ir_get(b, IR_I32, kept));
}

/* Tests one sample of every pixel of a block, and returns a bit for each lane that passes. */
static ir_instr *test_block_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *sample,
                                   ir_instr *passed)
{
    raster_pixels picked = raster_pick_sample(p, sample);
    raster_test_result result = raster_test_sample(&picked, key, NULL, NULL);
    return ir_ballot(p->b, raster_apply_test_result(&picked, key, &result, ir_bool(p->b, true), passed), 0);
}

static void or_into(ir_builder *b, ir_instr *variable, ir_instr *bits)
{
    ir_set(b, variable, ir_or(b, ir_get(b, IR_I64, variable), bits));
}

static void test_blocks(ir_builder *b, const raster_depth_key *key, ir_instr *passed)
{
    ir_instr *results = raster_fragment_param(b, IR_I64, block_results), *none = ir_const_bits(b, IR_I64, 0);
    ir_instr *some_pass = ir_variable(b, none), *some_fail = ir_variable(b, none);
    raster_block_loop loops;
    raster_pixels p = raster_begin_blocks(b, RASTER_BLOCK_PIXELS, raster_pattern_of(key), &loops);
    ir_instr *bit = ir_shl(b, ir_const_bits(b, IR_I64, 1), ir_uconvert(b, IR_I64, loops.block));

    ir_instr *sample = p.sample_count > 1 ? raster_begin_counted_loop(b) : ir_i32(b, 0);
    ir_instr *lanes = test_block_sample(&p, key, sample, passed);
    ir_instr *index = ir_iadd(b, raster_mul_imm(b, loops.block, RASTER_RECORD_SAMPLES), sample);
    ir_store(b, results, raster_mul_imm(b, index, sizeof(uint64_t)), offsetof(raster_block_results, passed),
             lanes);
    or_into(b, some_pass, ir_select(b, ir_ieq(b, lanes, none), none, bit));
    or_into(b, some_fail, ir_select(b, ir_ieq(b, ir_not(b, lanes), none), none, bit));
    if (p.sample_count > 1)
        raster_end_counted_loop(b, sample, ir_i32(b, 1), ir_i32(b, p.sample_count));
    raster_end_blocks(b, &loops);

    ir_instr *pass = ir_get(b, IR_I64, some_pass), *fail = ir_get(b, IR_I64, some_fail);
    ir_store(b, results, NULL, offsetof(raster_block_results, whole), ir_and(b, pass, ir_not(b, fail)));
    ir_store(b, results, NULL, offsetof(raster_block_results, partial), ir_and(b, pass, fail));
}

ir_module *raster_build_early_z_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    const raster_depth_key *key = &source->key->depth;
    bool takes_blocks = source->key->takes_blocks;
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL),
                                         takes_blocks               ? "depth_blocks"
                                         : source->key->takes_boxes ? "scan"
                                                                    : "depth");
    ir_builder builder = ir_builder_at_end(fn), *b = &builder;
    ir_instr *passed = ir_variable(b, ir_i32(b, 0));
    if (takes_blocks)
        test_blocks(b, key, passed);
    else if (source->key->takes_boxes)
        raster_scan_boxes(b, key, passed);
    else
        test_quads(b, source->key, passed);
    raster_add_samples_passed(b, key, passed);
    ir_break(b, fn->root);
    return fn->module;
}
