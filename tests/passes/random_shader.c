/* The frame of a random shader: its types, its functions, and the values that it runs on. */
#include "tests/passes/random_shader.h"

#include "tests/passes/generator.h"

enum {
    ENTRY_RUNS = 100,
    CALLEE_RUNS = 6,
};

static void begin_function(generator *g, ir_function *fn, unsigned runs, int statements)
{
    g->builder = ir_builder_at_end(fn);
    g->builder.flags = g->is_exact ? IR_PRECISE : 0;
    g->input = kernel_param(g->b, IR_I64, KERNEL_INPUT);
    g->output = kernel_param(g->b, IR_I64, KERNEL_OUTPUT);
    g->scope = (gen_scope){0};
    g->runs_left = runs;
    g->statements_left = statements;
    array_push(g->arena, &g->scope.exits, fn->root);
    if (fn->module->globals.count) {
        gen_variable global = {ir_emit_imm(g->b, IR_OP_GLOBAL, IR_I32, 0), g->types[1],
                               .length = fn->module->globals.data[0].slots};
        array_push(g->arena, &g->scope.variables, global);
    }
}

static void add_function(generator *g, ir_module *module)
{
    gen_function callee = {.index = module->functions.count, .result = gen_type(g)};
    ir_function *fn = ir_function_create(module, arena_printf(g->arena, "callee_%u", callee.index));
    begin_function(g, fn, CALLEE_RUNS, 1 + (int)gen_below(g, 4));
    gen_variable result = {kernel_param(g->b, IR_I32, 2), callee.result, .length = 1};
    array_push(g->arena, &g->scope.variables, result);
    for (unsigned i = 0; i < GEN_MAX_ARGUMENTS; i++) {
        callee.arguments[i] = gen_type(g);
        array_push(g->arena, &g->scope.values, kernel_param(g->b, callee.arguments[i], 3 + i));
    }
    gen_statements(g, g->statements_left);
    ir_end(g->b, fn->root);
    array_push(g->arena, &g->functions, callee);
}

static void add_inputs(generator *g)
{
    ir_builder *b = g->b;
    array_push(g->arena, &g->scope.values,
               ir_emit(b, gen_chance(g, 50) ? IR_OP_LANE_ID : IR_OP_QUAD_ID, IR_I32));
    for (unsigned row = 0; row < GEN_TYPE_COUNT; row++) {
        ir_type type = g->types[row];
        for (unsigned i = 0; i < GEN_UNIFORMS_PER_TYPE; i++) {
            unsigned index = KERNEL_FIRST_UNIFORM + row * GEN_UNIFORMS_PER_TYPE + i;
            array_push(g->arena, &g->scope.values, kernel_param(b, type, index));
        }
        ir_instr *address = ir_iadd(b, g->input, ir_const_bits(b, IR_I64, row * GEN_ROW_SIZE));
        ir_instr *offset = gen_quad_offset(g, type);
        ir_instr *varying = ir_emit(b, IR_OP_LOAD_QUAD, type, address, offset);
        for (unsigned weight = gen_below(g, 4); weight; weight--)
            array_push(g->arena, &g->scope.values, varying);
    }
}

static void show_variables(generator *g)
{
    array_foreach (variable, &g->scope.variables) {
        for (unsigned i = 0; i < variable->length; i++) {
            ir_instr *slot = ir_i32(g->b, i * ir_type_count(variable->type));
            gen_show(g, ir_emit(g->b, IR_OP_LOAD_LOCAL, variable->type, variable->handle, slot));
        }
    }
}

/* A lane that returns shows nothing more, so most shaders leave a scope instead. */
static void fill_entry(generator *g, ir_function *fn)
{
    unsigned most_statements = gen_chance(g, 12) ? 40 : 12;
    begin_function(g, fn, ENTRY_RUNS, 3 + (int)gen_below(g, most_statements));
    add_inputs(g);
    for (unsigned count = 2 + gen_below(g, 2); count; count--)
        gen_declare(g, gen_expression(g, gen_type(g), 0));
    if (gen_chance(g, 75))
        g->scope.exits.count = 0;

    gen_scope outer = g->scope;
    ir_instr *body = ir_begin_scope(g->b);
    array_push(g->arena, &g->scope.exits, body);
    while (g->statements_left > 0 && gen_is_open(g))
        gen_block(g);
    gen_restore(g, &outer);
    ir_end(g->b, body);
    if (gen_is_open(g))
        show_variables(g);
    ir_end(g->b, fn->root);
}

static kernel_io make_wave(generator *g)
{
    size_t output_size = GEN_FIRST_OUTPUT_ROW + g->output_rows * GEN_ROW_SIZE;
    uint8_t *input = arena_alloc(g->arena, GEN_INPUT_SIZE, 1);
    kernel_io io = {input, GEN_INPUT_SIZE, arena_alloc(g->arena, output_size, 1), output_size, {0}};
    for (unsigned row = 0; row < GEN_TYPE_COUNT; row++) {
        size_t size = ir_type_bits(g->types[row]) / 8;
        for (unsigned lane = 0; lane < IR_MAX_WIDTH; lane++)
            memcpy(input + row * GEN_ROW_SIZE + lane * size, &(uint64_t){gen_number(g, g->types[row])}, size);
        for (unsigned i = 0; i < GEN_UNIFORMS_PER_TYPE; i++)
            io.uniforms[row * GEN_UNIFORMS_PER_TYPE + i] = gen_number(g, g->types[row]);
    }
    return io;
}

static random_shader create(arena *a, uint64_t seed, bool may_race)
{
    generator state = {.seed = seed, .arena = a, .builder = kernel_begin(a), .types = {IR_I32}}, *g = &state;
    g->b = &g->builder;
    ir_module *module = g->b->fn->module;
    for (unsigned i = 1; i < GEN_TYPE_COUNT; i++) {
        ir_type usual = i == 1 ? IR_F32 : IR_I32;
        g->types[i] =
            gen_chance(g, 50) ? usual : test_scalar_types[1 + gen_below(g, TEST_SCALAR_TYPE_COUNT - 1)];
    }
    g->is_exact = gen_chance(g, 60);
    g->may_race = may_race;
    g->sees_wave = gen_chance(g, 25);
    if (gen_chance(g, 25))
        array_push(a, &module->globals, (ir_global){1 + gen_below(g, 3), MAX(32, ir_type_bits(g->types[1]))});
    for (unsigned count = gen_below(g, 3); count; count--)
        add_function(g, module);
    fill_entry(g, ir_entry(module));

    random_shader shader = {.module = module, .is_exact = g->is_exact};
    for (unsigned i = 0; i < RANDOM_WAVE_COUNT; i++)
        shader.waves[i] = make_wave(g);
    return shader;
}

random_shader random_shader_create(arena *a, uint64_t seed)
{
    return create(a, seed, true);
}

random_shader random_shader_create_for_threads(arena *a, uint64_t seed)
{
    return create(a, seed, false);
}
