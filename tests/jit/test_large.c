/* Kernels of the shapes on which LLVM takes more than linear time. Each agrees with the interpreter, and what
 * LLVM is given stays small. */
#include "tests/jit/check.h"
#include "tests/test.h"

enum {
    WIDTH = 16,
    MOST_VALUES = 1500,
};

typedef ir_instr *shape(ir_builder *b, ir_instr *x, unsigned size);

static ir_instr *stir(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return ir_iadd(b, ir_imul(b, x, ir_i32(b, 31)), y);
}

static ir_instr *has_bit(ir_builder *b, ir_instr *x, unsigned bit)
{
    return ir_ine(b, ir_and(b, x, ir_i32(b, 1u << bit)), ir_i32(b, 0));
}

/* A `switch` in which every case falls through, as the SPIR-V reader nests it. */
static ir_instr *falling_switch(ir_builder *b, ir_instr *x, unsigned size)
{
    ir_instr *sum = ir_variable(b, x), *selector = ir_urem(b, x, ir_i32(b, size + 1)),
             *scopes[IR_MAX_NESTING];
    for (unsigned i = 0; i < size; i++)
        scopes[i] = ir_begin_scope(b);
    for (unsigned i = 0; i < size; i++)
        ir_break_if(b, ir_ieq(b, selector, ir_i32(b, i)), scopes[i]);
    for (unsigned i = size; i-- > 0;) {
        ir_set(b, sum, stir(b, ir_get(b, IR_I32, sum), ir_i32(b, i)));
        ir_end(b, scopes[i]);
    }
    return ir_get(b, IR_I32, sum);
}

/* Varying values, uniform ones and bools, which all live through a divergent loop. The loop rotates the
 * varying ones, so each of its phis depends on another. */
static ir_instr *many_live_values(ir_builder *b, ir_instr *x, unsigned size)
{
    ir_instr *row = ir_local(b, size, 32), *left = ir_variable(b, ir_and(b, x, ir_i32(b, 3)));
    ir_instr *uniforms[MOST_VALUES], *conditions[MOST_VALUES], *sum = x;
    for (unsigned i = 0; i < size; i++) {
        uniforms[i] =
            stir(b, i ? uniforms[i - 1] : kernel_param(b, IR_I32, KERNEL_FIRST_UNIFORM), ir_i32(b, i));
        sum = stir(b, sum, uniforms[i]);
        conditions[i] = has_bit(b, sum, 9);
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, row, ir_i32(b, i), sum);
    }
    ir_instr *loop = ir_begin_loop(b), *count = ir_get(b, IR_I32, left);
    ir_break_if(b, ir_ieq(b, count, ir_i32(b, 0)), loop);
    ir_set(b, left, ir_isub(b, count, ir_i32(b, 1)));
    for (unsigned i = 0; i < size; i++) {
        ir_instr *old = ir_emit(b, IR_OP_LOAD_LOCAL, IR_I32, row, ir_i32(b, i));
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, row, ir_i32(b, i),
                ir_select(b, conditions[i], sum, uniforms[i]));
        sum = old;
    }
    ir_end(b, loop);
    sum = x;
    for (unsigned i = 0; i < size; i++)
        sum = stir(b, sum, ir_emit(b, IR_OP_LOAD_LOCAL, IR_I32, row, ir_i32(b, i)));
    return sum;
}

/* Copies an array of (int, float) pairs, which a varying index keeps in memory. With `spoils`, the source
 * changes between the loads and the stores. */
static ir_instr *copy_pairs(ir_builder *b, ir_instr *x, unsigned size, bool spoils)
{
    ir_instr *from = ir_local(b, size, 32), *to = ir_local(b, size + 2, 32), *values[MOST_VALUES];
    ir_instr *even = ir_shl(b, ir_urem(b, x, ir_i32(b, size / 2)), ir_i32(b, 1));
    ir_instr *odd = ir_iadd(b, even, ir_i32(b, 1));
    for (unsigned i = 0; i < size; i++)
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, from, ir_i32(b, i), i % 2 ? ir_f32(b, 2) : ir_i32(b, 7));
    ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, from, even, x);
    ir_instr *branch = ir_begin_if(b, has_bit(b, x, 5));
    for (unsigned i = 0; i < size; i++)
        values[i] = ir_emit(b, IR_OP_LOAD_LOCAL, i % 2 ? IR_F32 : IR_I32, from, ir_i32(b, i));
    if (spoils)
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, from, odd, ir_f32(b, 5));
    for (unsigned i = 0; i < size; i++)
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, to, ir_i32(b, i + 2), values[i]);
    ir_end(b, branch);
    ir_instr *whole = ir_emit(b, IR_OP_LOAD_LOCAL, IR_I32, to, ir_iadd(b, even, ir_i32(b, 2)));
    ir_instr *real = ir_emit(b, IR_OP_LOAD_LOCAL, IR_F32, to, ir_iadd(b, odd, ir_i32(b, 2)));
    return stir(b, whole, ir_f2i(b, IR_I32, real));
}

static ir_instr *plain_copy(ir_builder *b, ir_instr *x, unsigned size)
{
    return copy_pairs(b, x, size, /*spoils=*/false);
}

static ir_instr *spoilt_copy(ir_builder *b, ir_instr *x, unsigned size)
{
    return copy_pairs(b, x, size, /*spoils=*/true);
}

static const ir_module *build(arena *a, shape *emit, unsigned size)
{
    ir_builder builder = kernel_begin(a), *b = &builder;
    ir_instr *offset = ir_imul(b, ir_emit(b, IR_OP_LANE_ID, IR_I32), ir_i32(b, sizeof(uint32_t)));
    ir_instr *result = emit(b, ir_load(b, IR_I32, kernel_param(b, IR_I64, KERNEL_INPUT), offset, 0, 0), size);
    ir_store(b, kernel_param(b, IR_I64, KERNEL_OUTPUT), offset, 0, result);
    ir_end(b, b->fn->root);
    return b->fn->module;
}

static void large_shapes_agree_with_the_interpreter(void **state)
{
    (void)state;
    static const struct {
        shape *emit;
        unsigned size;
    } cases[] = {{falling_switch, 30}, {many_live_values, 80}, {plain_copy, 50}, {spoilt_copy, 50}};
    uint64_t seed = 1;
    uint32_t inputs[4][WIDTH], output[WIDTH] = {0};
    kernel_io waves[COUNT_OF(inputs)];
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        for (unsigned lane = 0; lane < WIDTH; lane++)
            inputs[i][lane] = (uint32_t)test_random(&seed);
        waves[i] = (kernel_io){inputs[i], sizeof inputs[i], output, sizeof output, {test_random(&seed)}};
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena memory = {0};
        tw_error error;
        if (!check_on_each_target(build(&memory, cases[i].emit, cases[i].size), WIDTH, waves, COUNT_OF(waves),
                                  &error))
            fail_msg("case %zu: %s", i, error.text);
        arena_free(&memory);
    }
}

/* Counts of the instructions in a kernel's LLVM IR. */
typedef struct census {
    size_t all, phis, longest_block;
} census;

static census take_census(shape *emit, unsigned size)
{
    arena memory = {0};
    tw_error error;
    const char *line = list_kernel(&memory, build(&memory, emit, size), WIDEST_INSTRUCTION_SET, WIDTH,
                                   JIT_LISTING_LLVM, &error);
    assert_non_null(line);
    census found = {0};
    for (size_t run = 0, length; line && *line; line += length + 1) {
        length = strcspn(line, "\n");
        bool is_variable = memmem(line, length, " = alloca ", strlen(" = alloca "));
        run = *line == ' ' ? run + !is_variable : 0;
        found.all += *line == ' ';
        found.phis += memmem(line, length, " = phi ", strlen(" = phi ")) != NULL;
        found.longest_block = MAX(found.longest_block, run);
    }
    arena_free(&memory);
    return found;
}

static void a_falling_switch_stays_linear(void **state)
{
    (void)state;
    size_t small = take_census(falling_switch, 24).all;
    assert_in_range(take_census(falling_switch, 240).all, small, 15 * small);
}

static void more_live_values_give_no_more_phis_and_no_longer_blocks(void **state)
{
    (void)state;
    census small = take_census(many_live_values, MOST_VALUES / 3),
           large = take_census(many_live_values, MOST_VALUES);
    assert_in_range(large.phis, 1, 2 * small.phis);
    assert_in_range(large.longest_block, 1, 2 * small.longest_block);
}

static void the_code_of_a_copy_does_not_grow_with_the_array(void **state)
{
    (void)state;
    assert_in_range(take_census(plain_copy, 1000).all, 1, take_census(plain_copy, 100).all);
}

int main(void)
{
    kernel_validate_each_pass();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_shapes_agree_with_the_interpreter),
        cmocka_unit_test(a_falling_switch_stays_linear),
        cmocka_unit_test(more_live_values_give_no_more_phis_and_no_longer_blocks),
        cmocka_unit_test(the_code_of_a_copy_does_not_grow_with_the_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
