/* Turns the `run` lines of a `.tir` file into the inputs and expected outputs of a kernel. */
#include "tests/ir/tir_cases.h"

#include "ir/clone.h"
#include "ir/signature.h"
#include "ir/text/words.h"

enum {
    MEMORY_WORDS = 1024
};

typedef struct wave_input {
    uint64_t lanes[IR_MAX_WIDTH][TIR_SLOTS];
} wave_input;

typedef struct wave_output {
    uint64_t lanes[IR_MAX_WIDTH][TIR_SLOTS];
    uint32_t memory[MEMORY_WORDS];
} wave_output;

static uint64_t first_slot(const ir_instr *instr)
{
    return (uint64_t)instr->imm[0] * IR_MAX_COMPONENTS + instr->imm[1];
}

static bool note_types(ir_type *types, const ir_instr *instr, ir_type type)
{
    if (first_slot(instr) >= TIR_SLOTS)
        return false;
    for (unsigned i = 0; i < ir_type_count(type); i++)
        types[first_slot(instr) + i] = ir_type_scalar(type);
    return true;
}

static bool note_instr(tir_cases *cases, const ir_instr *instr, bool in_entry)
{
    if (instr->op == IR_OP_LOAD_INPUT)
        return note_types(cases->input_types, instr, instr->type);
    if (instr->op == IR_OP_STORE_OUTPUT)
        return note_types(cases->output_types, instr, ir_source(instr, 0)->type);
    if (instr->op != IR_OP_PARAM || !in_entry)
        return true;
    if (instr->imm[0] >= KERNEL_MAX_UNIFORMS)
        return false;
    cases->param_types[instr->imm[0]] = instr->type;
    return true;
}

bool tir_cases_begin(tir_cases *cases, const ir_module *module, tw_error *error)
{
    *cases = (tir_cases){.arena = module->arena};
    array_push(cases->arena, &cases->groups, (tir_group){0});
    array_foreach (fn, &module->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            if (!note_instr(cases, instr, *fn == ir_entry(module)))
                return error_set(error, "`%s[%u]` is out of range", ir_ops[instr->op].name, instr->imm[0]);
        }
    }
    return true;
}

static bool read_value(const char *word, ir_type type, uint64_t *bits, tw_error *error)
{
    if (!word)
        return error_set(error, "a value of type %s is missing", ir_type_word(type).text);
    return ir_number_from_word(word, type, bits) ||
           error_set(error, "`%s` is not a value of type %s", word, ir_type_word(type).text);
}

bool tir_cases_add_params(tir_cases *cases, char *const *words, tw_error *error)
{
    tir_group group = {0};
    for (unsigned i = 0; words[i]; i++) {
        if (i == KERNEL_MAX_UNIFORMS || !cases->param_types[i])
            return error_set(error, "there is no `param` %u", i);
        group.is_memory[i] = strcmp(words[i], "memory") == 0;
        if (!group.is_memory[i] && !read_value(words[i], cases->param_types[i], &group.params[i], error))
            return false;
    }
    return array_push(cases->arena, &cases->groups, group);
}

bool tir_cases_add_run(tir_cases *cases, char *const *words, unsigned line, tw_error *error)
{
    tir_case added = {.line = line};
    for (unsigned slot = 0; slot < TIR_SLOTS; slot++) {
        if (cases->input_types[slot] &&
            !read_value(*words++, cases->input_types[slot], &added.inputs[slot], error))
            return false;
    }
    bool has_outputs = *words && strcmp(*words, "->") == 0;
    words += has_outputs;
    for (unsigned slot = 0; has_outputs && slot < TIR_SLOTS; slot++) {
        if (!cases->output_types[slot])
            continue;
        const char *word = *words++;
        added.expected[slot] = !word || strcmp(word, "_") != 0;
        if (added.expected[slot] && !read_value(word, cases->output_types[slot], &added.outputs[slot], error))
            return false;
    }
    if (*words)
        return error_set(error, "`%s` is one value too many", *words);
    cases->count++;
    return array_push(cases->arena, &cases->groups.data[cases->groups.count - 1].cases, added);
}

/* The entry function's parameters are out of reach in the others, so the addresses travel in a global. */
static ir_instr *buffer_address(ir_builder *b, unsigned param)
{
    ir_module *module = b->fn->module;
    if (b->fn == ir_entry(module))
        return ir_emit_imm(b, IR_OP_PARAM, IR_I64, param);
    ir_instr *addresses = ir_emit_imm(b, IR_OP_GLOBAL, IR_I32, module->globals.count - 1);
    return ir_emit(b, IR_OP_LOAD_LOCAL, IR_I64, addresses, ir_i32(b, param));
}

static void share_addresses(ir_module *module)
{
    array_push(module->arena, &module->globals, (ir_global){2, 64});
    ir_builder b = ir_builder_before(ir_entry(module), ir_body(ir_entry(module)->root)->first);
    ir_instr *both[] = {buffer_address(&b, KERNEL_INPUT), buffer_address(&b, KERNEL_OUTPUT)};
    ir_set(&b, ir_emit_imm(&b, IR_OP_GLOBAL, IR_I32, module->globals.count - 1), ir_vec(&b, 2, both));
}

static void lower_interface(ir_function *fn, ir_instr *instr)
{
    ir_builder b = ir_builder_before(fn, instr);
    bool is_input = instr->op == IR_OP_LOAD_INPUT;
    ir_type type = ir_data_type(instr);
    ir_instr *address = buffer_address(&b, is_input ? KERNEL_INPUT : KERNEL_OUTPUT);
    ir_instr *offset =
        ir_imul(&b, ir_emit(&b, IR_OP_LANE_ID, IR_I32), ir_i32(&b, TIR_SLOTS * sizeof(uint64_t)));
    ir_instr *parts[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        uint32_t position = (first_slot(instr) + i) * sizeof(uint64_t);
        if (is_input) {
            parts[i] = ir_load(&b, ir_type_scalar(type), address, offset, position, IR_READ_ONLY);
        } else {
            ir_instr *part = ir_extract(&b, ir_source(instr, 0), i);
            ir_store(&b, address, offset, position, ir_type_is_float(type) ? ir_fcanon(&b, part) : part);
        }
    }
    if (is_input)
        ir_replace_uses(instr, ir_vec(&b, ir_type_count(type), parts));
    ir_remove(instr);
}

ir_module *tir_make_kernel(const ir_module *module)
{
    ir_module *kernel = ir_clone_module(module->arena, module->scratch, module);
    kernel->info.stage = IR_STAGE_KERNEL;
    ir_foreach_nested (instr, ir_entry(kernel)->root) {
        if (instr->op == IR_OP_PARAM)
            instr->imm[0] += KERNEL_FIRST_UNIFORM;
    }
    if (kernel->functions.count > 1)
        share_addresses(kernel);
    array_foreach (fn, &kernel->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            if (instr->op == IR_OP_LOAD_INPUT || instr->op == IR_OP_STORE_OUTPUT)
                lower_interface(*fn, instr);
        }
    }
    return kernel;
}

/* Lane N has the case `first` + N, and then they start again. */
static kernel_io make_wave(arena *a, const tir_group *group, size_t first)
{
    wave_input *input = arena_new(a, wave_input);
    wave_output *output = arena_new(a, wave_output);
    kernel_io io = {input, sizeof *input, output, sizeof *output, {0}};
    for (unsigned lane = 0; lane < IR_MAX_WIDTH; lane++)
        memcpy(input->lanes[lane], group->cases.data[(first + lane) % group->cases.count].inputs,
               sizeof input->lanes[lane]);
    for (unsigned i = 0; i < MEMORY_WORDS; i++)
        output->memory[i] = i;
    for (unsigned i = 0; i < KERNEL_MAX_UNIFORMS; i++)
        io.uniforms[i] = group->is_memory[i] ? (uintptr_t)output->memory : group->params[i];
    return io;
}

tir_waves tir_make_waves(const tir_cases *cases, unsigned width)
{
    tir_waves waves = {0};
    array_foreach (group, &cases->groups) {
        for (size_t first = 0; first < group->cases.count; first += width)
            array_push(cases->arena, &waves.io, make_wave(cases->arena, group, first));
    }
    return waves;
}

static bool check_case(const tir_cases *cases, const tir_case *wanted, const uint64_t *found, tw_error *error)
{
    for (unsigned slot = 0; slot < TIR_SLOTS; slot++) {
        ir_type type = cases->output_types[slot];
        if (wanted->expected[slot] && found[slot] != wanted->outputs[slot])
            return error_set(error, "the `run` on line %u gives %s, not %s, in output %u, component %u",
                             wanted->line, ir_number_word(type, found[slot]).text,
                             ir_number_word(type, wanted->outputs[slot]).text, slot / IR_MAX_COMPONENTS,
                             slot % IR_MAX_COMPONENTS);
    }
    return true;
}

bool tir_check_expected(const tir_cases *cases, const ir_module *kernel, tw_error *error)
{
    array_foreach (group, &cases->groups) {
        for (size_t first = 0; first < group->cases.count; first += KERNEL_MIN_WIDTH) {
            kernel_io io = make_wave(cases->arena, group, first);
            const wave_output *output = io.output;
            if (!kernel_interpret(kernel, KERNEL_MIN_WIDTH, &io, error))
                return false;
            for (size_t lane = 0; lane < MIN(KERNEL_MIN_WIDTH, group->cases.count - first); lane++) {
                if (!check_case(cases, &group->cases.data[first + lane], output->lanes[lane], error))
                    return false;
            }
        }
    }
    return true;
}
