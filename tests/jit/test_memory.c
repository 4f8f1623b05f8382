/* The JIT agrees with the interpreter on every form of load and store, with all, some and no lanes active.
 * An inactive lane's address is wild, unless the op promises that it is valid. */
#include "ir/text/words.h"
#include "tests/jit/check.h"
#include "tests/test.h"

enum {
    LARGEST_VALUE = IR_MAX_COMPONENTS * sizeof(uint64_t),
    AREA_SIZE = (IR_MAX_WIDTH + 2) * LARGEST_VALUE, /* for one access of a wave */
    WILD_OFFSET = 0x7fff0000,
    MISALIGNMENT = 3,
    LOCAL_SLOTS = 7,
};

/* How a memory location differs between lanes, and whether it is the address or the offset that differs. */
typedef struct addressing {
    ir_op index;
    bool in_address;
} addressing;

static const addressing addressings[] = {
    {IR_OP_WAVE_WIDTH, false}, {IR_OP_QUAD_ID, false}, {IR_OP_LANE_ID, false},
    {IR_OP_QUAD_ID, true},     {IR_OP_LANE_ID, true},
};

typedef struct memory_kernel {
    ir_builder builder, *b;
    ir_instr *input, *output;
    ir_instr *active; /* the condition of the branch that the cursor is in, or NULL */
    ir_instr *mask;   /* a bit for each lane that takes it */
    unsigned area_count;
} memory_kernel;

typedef struct address_pair {
    ir_instr *address, *offset;
} address_pair;

typedef void add_accesses(memory_kernel *k, ir_type type);

static ir_instr *scaled(ir_builder *b, ir_op index, uint32_t scale)
{
    return ir_imul(b, ir_emit(b, index, IR_I32), ir_i32(b, scale));
}

/* Whether any of the `lanes` lanes from `first` on is active. */
static ir_instr *any_active(memory_kernel *k, ir_instr *first, unsigned lanes)
{
    ir_builder *b = k->b;
    ir_instr *bits = ir_ushr(b, k->mask, ir_uconvert(b, IR_I64, first));
    return ir_ine(b, ir_and(b, bits, ir_const_bits(b, IR_I64, bit_mask(lanes))), ir_const_bits(b, IR_I64, 0));
}

/* The offset stays as uniform as its index is. */
static ir_instr *wild_where_inactive(memory_kernel *k, ir_op index, ir_instr *offset)
{
    unsigned lanes = index == IR_OP_LANE_ID ? 1 : index == IR_OP_QUAD_ID ? 4 : IR_MAX_WIDTH;
    ir_instr *needed = any_active(k, scaled(k->b, index, lanes % IR_MAX_WIDTH), lanes);
    return ir_select(k->b, needed, offset, ir_i32(k->b, WILD_OFFSET));
}

static address_pair choose_address(memory_kernel *k, ir_instr *base, addressing how, uint32_t stride,
                                   bool is_safe)
{
    ir_builder *b = k->b;
    ir_instr *offset = scaled(b, how.index, stride);
    if (k->active && !is_safe)
        offset = wild_where_inactive(k, how.index, offset);
    if (how.in_address)
        return (address_pair){ir_iadd(b, base, ir_uconvert(b, IR_I64, offset)), ir_i32(b, 1)};
    return (address_pair){base, offset};
}

static ir_instr *new_area(memory_kernel *k)
{
    return ir_iadd(k->b, k->output, ir_const_bits(k->b, IR_I64, k->area_count++ * AREA_SIZE));
}

static unsigned size_of(ir_type type)
{
    return ir_type_bits(type) / 8 * ir_type_count(type);
}

/* Folds the components into one that is quick to store. */
static void show(memory_kernel *k, ir_instr *value)
{
    ir_builder *b = k->b;
    ir_type wide = ir_type_bits(value->type) == 64 ? IR_I64 : IR_I32;
    ir_instr *sum = ir_const_bits(b, wide, 1);
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        ir_instr *part = ir_extract(b, value, c);
        part = ir_uconvert(b, wide, ir_bitcast(b, ir_type_as_int(part->type), part));
        sum = ir_iadd(b, ir_iadd(b, sum, sum), part);
    }
    ir_instr *area = new_area(k);
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, area, scaled(b, IR_OP_QUAD_ID, 4 * size_of(wide)), sum,
            ir_bool(b, true));
}

static ir_instr *load_value(memory_kernel *k, ir_type type, ir_op index)
{
    return ir_load(k->b, type, k->input, scaled(k->b, index, size_of(type)), 0, IR_READ_ONLY | IR_SAFE);
}

static void add_loads(memory_kernel *k, ir_type type)
{
    for (unsigned i = 0; i < COUNT_OF(addressings); i++) {
        static const unsigned flag_sets[] = {0, IR_SAFE, IR_READ_ONLY, IR_READ_ONLY | IR_SAFE};
        unsigned flags = flag_sets[(i + ir_type_count(type)) % COUNT_OF(flag_sets)];
        address_pair from = choose_address(k, k->input, addressings[i], size_of(type), flags & IR_SAFE);
        show(k, ir_load(k->b, type, from.address, from.offset, MISALIGNMENT + i, flags));
    }
}

/* Lanes collide wholly unless the index is the lane's, and then vectors overlap in part. */
static void add_stores(memory_kernel *k, ir_type type)
{
    for (unsigned i = 0; i < COUNT_OF(addressings); i++) {
        uint32_t stride = size_of(addressings[i].in_address ? ir_type_scalar(type) : type);
        address_pair to = choose_address(k, new_area(k), addressings[i], stride, false);
        ir_store(k->b, to.address, to.offset, MISALIGNMENT, load_value(k, type, IR_OP_LANE_ID));
    }
    address_pair to = choose_address(k, new_area(k), addressings[0], 1, false);
    ir_store(k->b, to.address, to.offset, MISALIGNMENT, load_value(k, type, IR_OP_WAVE_WIDTH));
}

static void add_quad_accesses(memory_kernel *k, ir_type type)
{
    ir_builder *b = k->b;
    if (ir_type_count(type) == 3)
        return;
    for (unsigned in_address = 0; in_address < 2; in_address++) {
        addressing how = {IR_OP_QUAD_ID, in_address};
        address_pair from = choose_address(k, k->input, how, 4 * size_of(type), true);
        address_pair to = choose_address(k, new_area(k), how, 4 * size_of(type), true);
        ir_instr *value = ir_emit(b, IR_OP_LOAD_QUAD, type, from.address, from.offset);
        ir_instr *wanted =
            in_address ? ir_bool(b, true) : ir_ilt(b, load_value(k, IR_I32, IR_OP_LANE_ID), ir_i32(b, 0));
        show(k, value);
        ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, to.address, to.offset, value, wanted);
    }
}

/* The slots run past the end of the variable. */
static void add_local_accesses(memory_kernel *k, ir_type type)
{
    ir_builder *b = k->b;
    ir_instr *local =
        ir_local(b, LOCAL_SLOTS, ir_type_bits(type) == 64 || ir_type_count(type) == 2 ? 64 : 32);
    ir_instr *slots[] = {ir_and(b, load_value(k, IR_I32, IR_OP_WAVE_WIDTH), ir_i32(b, 7)),
                         ir_ishr(b, load_value(k, IR_I32, IR_OP_LANE_ID), ir_i32(b, 28))};
    for (unsigned i = 0; i < COUNT_OF(slots); i++) {
        ir_instr *value = load_value(k, type, i ? IR_OP_QUAD_ID : IR_OP_LANE_ID);
        ir_instr *branch = ir_begin_if(b, k->active ? ir_ilt(b, slots[1], ir_i32(b, 5)) : ir_bool(b, true));
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, local, slots[i], value);
        ir_end(b, branch);
    }
    for (unsigned i = 0; i < COUNT_OF(slots); i++)
        show(k, ir_emit(b, IR_OP_LOAD_LOCAL, type, local, slots[i]));
}

static void build_kernel(memory_kernel *k, ir_type scalar, add_accesses *add)
{
    ir_builder *b = k->b = &k->builder;
    k->input = kernel_param(b, IR_I64, KERNEL_INPUT);
    k->output = kernel_param(b, IR_I64, KERNEL_OUTPUT);
    k->mask = kernel_param(b, IR_I64, KERNEL_FIRST_UNIFORM);
    for (unsigned count = 1; count <= IR_MAX_COMPONENTS; count++)
        add(k, ir_type_vector(scalar, count));
    k->active = any_active(k, ir_emit(b, IR_OP_LANE_ID, IR_I32), 1);
    ir_instr *branch = ir_begin_if(b, k->active);
    for (unsigned count = 1; count <= IR_MAX_COMPONENTS; count++)
        add(k, ir_type_vector(scalar, count));
    ir_end(b, branch);
    ir_end(b, b->fn->root);
}

static void *random_bytes(arena *a, uint64_t *seed, size_t size)
{
    uint8_t *bytes = arena_alloc(a, size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)test_random(seed);
    return bytes;
}

static void check_type(ir_type scalar, unsigned width, add_accesses *add)
{
    arena memory = {0};
    memory_kernel k = {.builder = kernel_begin(&memory)};
    build_kernel(&k, scalar, add);

    uint64_t seed = scalar;
    const uint64_t masks[] = {0,
                              UINT64_MAX,
                              1,
                              (uint64_t)1 << (width - 1),
                              0x0f0f00f0f0ff0ff0,
                              test_random(&seed),
                              test_random(&seed)};
    size_t output_size = k.area_count * AREA_SIZE;
    void *output = random_bytes(&memory, &seed, output_size);
    kernel_io waves[COUNT_OF(masks)];
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        const void *input = random_bytes(&memory, &seed, AREA_SIZE);
        waves[i] = (kernel_io){input, AREA_SIZE, output, output_size, {masks[i] & bit_mask(width)}};
    }
    tw_error error;
    bool ok = check_on_each_target(k.b->fn->module, width, waves, COUNT_OF(waves), &error);
    arena_free(&memory);
    if (!ok)
        fail_msg("%s: %s", ir_type_word(scalar).text, error.text);
}

/* Every size at a width of one register and of several; the floats differ from those in little. */
static void check_accesses(add_accesses *add)
{
    static const struct {
        ir_type type;
        unsigned width;
    } cases[] = {
        {IR_I8, 4},   {IR_I8, 16}, {IR_I16, 4},  {IR_F16, 16}, {IR_I32, 4},
        {IR_I32, 32}, {IR_F32, 8}, {IR_F32, 16}, {IR_F64, 4},  {IR_I64, 16},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_type(cases[i].type, cases[i].width, add);
}

static void loads(void **state)
{
    (void)state;
    check_accesses(add_loads);
}

static void stores(void **state)
{
    (void)state;
    check_accesses(add_stores);
}

static void quad_accesses(void **state)
{
    (void)state;
    check_accesses(add_quad_accesses);
}

static void local_accesses(void **state)
{
    (void)state;
    check_accesses(add_local_accesses);
}

int main(void)
{
    kernel_validate_each_pass();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads),
        cmocka_unit_test(stores),
        cmocka_unit_test(quad_accesses),
        cmocka_unit_test(local_accesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
