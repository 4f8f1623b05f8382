/* The state and the parts of the generator of random shaders.
 *
 * C leaves the order of a call's arguments open, so no call here has two that draw random numbers: a seed
 * must mean the same program whatever compiles this.
 */
#pragma once

#include "tests/ir/kernel.h"
#include "tests/ir/values.h"
#include "tests/test.h"

enum {
    GEN_TYPE_COUNT = 4,
    GEN_MAX_ARGUMENTS = 2,
    GEN_UNIFORMS_PER_TYPE = 2,
    GEN_ROW_SIZE = IR_MAX_WIDTH * sizeof(uint64_t), /* a value for each lane */
    /* The input has a row for each type. The output starts with an area for each lane to load and store in.
     */
    GEN_INPUT_SIZE = GEN_TYPE_COUNT * GEN_ROW_SIZE,
    GEN_AREA_SIZE = 64,
    GEN_FIRST_OUTPUT_ROW = IR_MAX_WIDTH * GEN_AREA_SIZE,
};

typedef struct gen_variable {
    ir_instr *handle;
    ir_type type;    /* of an element */
    unsigned length; /* 1 unless it is an array */
    bool is_counter;
    bool is_fixed; /* its loop would not end if a statement changed it */
} gen_variable;

/* A function takes the two buffers, a variable of its caller's, and its arguments. */
typedef struct gen_function {
    uint32_t index;
    ir_type result, arguments[GEN_MAX_ARGUMENTS];
} gen_function;

/* What a statement can see. The arrays are stacks, so a block ends by putting back their counts. */
typedef struct gen_scope {
    ARRAY(gen_variable) variables;
    ARRAY(ir_instr *) values;
    ARRAY(ir_instr *) exits; /* the constructs that it may break from */
} gen_scope;

typedef struct generator {
    uint64_t seed;
    arena *arena;
    ir_builder builder, *b;
    ir_type types[GEN_TYPE_COUNT]; /* the numeric types in use; the first is i32 */
    bool is_exact, sees_wave, may_race;
    ARRAY(gen_function) functions;
    unsigned output_rows;

    ir_instr *input, *output;
    gen_scope scope;
    int statements_left;
    unsigned depth;
    unsigned runs_left; /* a loop here may have this many iterations, with those of the loops inside it */
} generator;

static inline unsigned gen_below(generator *g, size_t count)
{
    return (unsigned)(test_random(&g->seed) % count);
}

static inline bool gen_chance(generator *g, unsigned percent)
{
    return gen_below(g, 100) < percent;
}

#define GEN_PICK(g, array) ((array)[gen_below(g, COUNT_OF(array))])

/* The flags of an access to memory that may be written. The SPIR-V reader makes coherent ones volatile too.
 */
static inline unsigned gen_volatility(generator *g)
{
    return gen_chance(g, 40) ? IR_VOLATILE : 0;
}

/* Whether control can reach the cursor. */
static inline bool gen_is_open(const generator *g)
{
    const ir_instr *last = g->b->cursor.block->last;
    return !last || !ir_is_terminator(last);
}

/* random_expression.c */
/* Mostly a scalar, and now and then a bool. */
ir_type gen_type(generator *g);
/* The bits of a scalar: mostly small, and sometimes at an edge. */
uint64_t gen_number(generator *g, ir_type type);
ir_instr *gen_expression(generator *g, ir_type type, unsigned depth);
ir_instr *gen_condition(generator *g);
/* The first slot of some element, which may be past the end. */
ir_instr *gen_slot(generator *g, gen_variable variable);
/* The offset of `size` bytes in the lane's own area of the output. */
ir_instr *gen_area_offset(generator *g, unsigned size);
/* The offset of a quad's values in a row. */
ir_instr *gen_quad_offset(generator *g, ir_type scalar);

/* random_statement.c */
gen_variable *gen_declare(generator *g, ir_instr *initial);
/* Stores a value in rows of the output that nothing else uses. */
void gen_show(generator *g, ir_instr *value);
/* A break, a continue or an early return. */
void gen_conditional_jump(generator *g);
void gen_statements(generator *g, unsigned count);
/* A few statements whose variables and values are then forgotten. */
void gen_block(generator *g);
/* Forgets what has come into view since `outer` was copied from the generator. */
void gen_restore(generator *g, const gen_scope *outer);

/* random_loop.c */
void gen_loop(generator *g);
