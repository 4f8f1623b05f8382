/* The JIT agrees with the interpreter on every componentwise op of the table, at every type that it takes.
 *
 * One kernel holds all the ops on one type. Its waves walk along three columns of values, which hold every
 * pair of edge values and then random ones.
 */
#include "ir/eval/eval.h"
#include "ir/signature.h"
#include "ir/text/words.h"
#include "tests/ir/values.h"
#include "tests/jit/check.h"
#include "tests/test.h"

enum {
    ROWS = 4096,
    COLUMNS = 3,
    CONDITION_COLUMN = COLUMNS,
    RESULT_SIZE = IR_MAX_WIDTH * sizeof(uint64_t),
    ANY_OP = IR_OP_COUNT,
};

typedef uint64_t row[COLUMNS + 1];

/* Where a source comes from. */
typedef enum origin {
    UNIFORM,
    PER_QUAD,
    VARYING,
    CONSTANT
} origin;

typedef struct form {
    origin origins[COLUMNS];
    unsigned width;
    unsigned step; /* the rows from one wave to the next */
} form;

typedef struct op_kernel {
    ir_builder b;
    ir_type type;
    const form *form;
    ir_instr *sources[COLUMNS], *conditions[COLUMNS];
    ir_instr *output;
    unsigned result_count;
} op_kernel;

static void fill_rows(row *rows, ir_type type)
{
    unsigned edges = test_edge_count(type);
    uint64_t seed = type;
    for (unsigned i = 0; i < ROWS + IR_MAX_WIDTH; i++) {
        bool at_edge = i < edges * edges;
        unsigned indices[COLUMNS] = {i / edges, i, (unsigned)test_random(&seed)};
        for (unsigned c = 0; c < COLUMNS; c++)
            rows[i][c] = at_edge ? test_edge_value(type, indices[c]) : test_random_value(&seed, type);
        /* What then remains of a multiply-add is the product's rounding error. */
        if (ir_type_is_float(type) && i % 3 == 0)
            rows[i][2] = ir_eval_scalar(IR_OP_FMUL, type, type, rows[i]) ^ (uint64_t)1
                                                                               << (ir_type_bits(type) - 1);
        rows[i][CONDITION_COLUMN] = test_random(&seed) & 1;
    }
}

static ir_instr *load_column(ir_builder *b, ir_type type, unsigned column, origin from)
{
    ir_instr *index = kernel_param(b, IR_I32, KERNEL_FIRST_UNIFORM);
    if (from == PER_QUAD || from == VARYING)
        index = ir_iadd(b, index, ir_emit(b, from == VARYING ? IR_OP_LANE_ID : IR_OP_QUAD_ID, IR_I32));
    ir_instr *value =
        ir_load(b, type == IR_BOOL ? IR_I32 : type, kernel_param(b, IR_I64, KERNEL_INPUT),
                ir_imul(b, index, ir_i32(b, sizeof(row))), column * sizeof(uint64_t), IR_READ_ONLY);
    return type == IR_BOOL ? ir_ine(b, value, ir_i32(b, 0)) : value;
}

/* A quad's store is the quickest to compile. */
static void store_result(op_kernel *k, ir_instr *value)
{
    ir_builder *b = &k->b;
    if (value->type == IR_BOOL)
        value = ir_select(b, value, ir_i32(b, 5), ir_i32(b, 9));
    if (ir_type_is_float(value->type))
        value = ir_fcanon(b, value);
    ir_instr *offset = ir_imul(b, ir_emit(b, IR_OP_QUAD_ID, IR_I32), ir_i32(b, 4 * sizeof(uint64_t)));
    ir_instr *address = ir_iadd(b, k->output, ir_const_bits(b, IR_I64, k->result_count++ * RESULT_SIZE));
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, address, offset, value, ir_bool(b, true));
}

/* The constants that the passes and LLVM treat apart. */
static ir_instr *special_constant(ir_builder *b, ir_type type, unsigned index)
{
    static const double floats[] = {0, -0.0, 1, -1, 0.5, 3, __builtin_inf(), __builtin_nan("")};
    const uint64_t ints[COUNT_OF(floats)] = {0,  1,  -1, 7,
                                             -7, 16, 37, (uint64_t)1 << (ir_type_bits(type) - 1)};
    if (index >= COUNT_OF(floats))
        return NULL;
    return ir_type_is_float(type) ? ir_const_float(b, type, floats[index])
                                  : ir_const_bits(b, type, ints[index]);
}

/* Emits the op if its signature allows these types, and says whether it has used the constant. */
static bool try_op(op_kernel *k, ir_op op, ir_type result, ir_instr *constant)
{
    ir_instr *sources[COLUMNS];
    unsigned count = 0;
    bool has_constant = false;
    for (char letter; count < COLUMNS && (letter = ir_source_letter(op, count)); count++) {
        bool is_constant = k->form->origins[count] == CONSTANT && letter != 'b';
        sources[count] = is_constant ? constant : letter == 'b' ? k->conditions[count] : k->sources[count];
        has_constant |= is_constant;
    }
    ir_instr *instr = ir_emit_array(&k->b, op, result, count, sources);
    if (ir_signature_fault(k->b.fn->module, instr)) {
        ir_remove(instr);
        return false;
    }
    store_result(k, instr);
    return has_constant;
}

static void add_op(op_kernel *k, ir_op op)
{
    for (unsigned t = 0; t < TEST_SCALAR_TYPE_COUNT; t++) {
        ir_instr *constant;
        for (unsigned i = 0; (constant = special_constant(&k->b, k->type, i)); i++) {
            if (!try_op(k, op, test_scalar_types[t], constant))
                break;
        }
    }
}

static op_kernel build_kernel(arena *a, ir_type type, const form *f, unsigned only_op)
{
    op_kernel k = {.b = kernel_begin(a), .type = type, .form = f};
    k.output = kernel_param(&k.b, IR_I64, KERNEL_OUTPUT);
    for (unsigned c = 0; c < COLUMNS; c++) {
        k.sources[c] = load_column(&k.b, type, c, f->origins[c]);
        k.conditions[c] = load_column(&k.b, IR_BOOL, CONDITION_COLUMN, f->origins[c]);
    }
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if ((ir_ops[op].traits & IR_COMPONENTWISE) && (only_op == ANY_OP || only_op == op))
            add_op(&k, op);
    }
    ir_end(&k.b, k.b.fn->root);
    return k;
}

static bool check_ops(ir_type type, const form *f, unsigned only_op, tw_error *error)
{
    arena memory = {0};
    op_kernel k = build_kernel(&memory, type, f, only_op);
    row *rows = arena_array(&memory, row, ROWS + IR_MAX_WIDTH);
    fill_rows(rows, type);
    size_t output_size = k.result_count * RESULT_SIZE, count = ROWS / f->step;
    void *output = arena_alloc(&memory, output_size, 1);
    kernel_io *waves = arena_array(&memory, kernel_io, count);
    for (size_t i = 0; i < count; i++)
        waves[i] = (kernel_io){rows, (ROWS + IR_MAX_WIDTH) * sizeof(row), output, output_size, {i * f->step}};
    bool ok = !k.result_count || check_on_each_target(k.b.fn->module, f->width, waves, count, error);
    arena_free(&memory);
    return ok;
}

static void check_type(ir_type type, form f)
{
    tw_error error;
    if (check_ops(type, &f, ANY_OP, &error))
        return;
    print_error("%s: %s\n", ir_type_word(type).text, error.text);
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (!check_ops(type, &f, op, &error))
            print_error("%s alone: %s\n", ir_ops[op].name, error.text);
    }
    fail();
}

static void check_each_type(form f)
{
    for (unsigned t = 0; t < TEST_SCALAR_TYPE_COUNT; t++)
        check_type(test_scalar_types[t], f);
}

static void every_op_takes_some_type(void **state)
{
    (void)state;
    const form f = {{VARYING, VARYING, VARYING}, KERNEL_MIN_WIDTH, 1};
    arena memory = {0};
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        unsigned results = 0;
        for (unsigned t = 0; t < TEST_SCALAR_TYPE_COUNT; t++)
            results += build_kernel(&memory, test_scalar_types[t], &f, op).result_count;
        assert_int_equal(results > 0, (ir_ops[op].traits & IR_COMPONENTWISE) != 0);
    }
    arena_free(&memory);
}

static void varying_sources(void **state)
{
    (void)state;
    check_each_type((form){{VARYING, VARYING, VARYING}, 4, 4});
    check_each_type((form){{VARYING, VARYING, VARYING}, 16, 16});
    check_type(IR_I32, (form){{VARYING, VARYING, VARYING}, 64, 256});
    check_type(IR_F32, (form){{VARYING, VARYING, VARYING}, 32, 256});
}

static void uniform_sources(void **state)
{
    (void)state;
    check_each_type((form){{UNIFORM, UNIFORM, UNIFORM}, 4, 1});
}

static void per_quad_sources(void **state)
{
    (void)state;
    check_each_type((form){{PER_QUAD, PER_QUAD, PER_QUAD}, 8, 14});
}

static void mixed_sources(void **state)
{
    (void)state;
    check_each_type((form){{VARYING, UNIFORM, PER_QUAD}, 8, 13});
    check_each_type((form){{UNIFORM, VARYING, UNIFORM}, 8, 13});
}

static void constant_sources(void **state)
{
    (void)state;
    check_each_type((form){{VARYING, CONSTANT, VARYING}, 4, 29});
    check_each_type((form){{CONSTANT, VARYING, VARYING}, 4, 29});
}

int main(void)
{
    kernel_validate_each_pass();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_takes_some_type),
        cmocka_unit_test(varying_sources),
        cmocka_unit_test(uniform_sources),
        cmocka_unit_test(per_quad_sources),
        cmocka_unit_test(mixed_sources),
        cmocka_unit_test(constant_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
