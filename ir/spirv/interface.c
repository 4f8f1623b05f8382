/* Builds the entry function, which copies the shader's inputs into globals, calls main, and copies the
 * outputs out of their globals. A geometry shader copies its outputs at each EmitVertex instead.
 *
 * A location holds four 32-bit components. Narrower types are widened to 32 bits, and 64-bit types are
 * split.
 */
#include "ir/shader/interface.h"
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"

/* Where the next part of a variable is in the stage's interface. */
typedef struct site {
    uint32_t location, component;
    ir_interpolation interpolation;
    bool is_output, is_centroid;
    ir_instr *where; /* the source of an `interpolate`, or NULL */
    bool is_mediump_varying;

    /* For transform feedback. */
    bool is_captured;
    uint32_t buffer, stream, offset, stride;
} site;

ir_type spirv_interface_type(ir_type type)
{
    bool is_split = ir_type_bits(type) == 64;
    return ir_type_vector(ir_type_is_float(type) && !is_split ? IR_F32 : IR_I32, ir_type_count(type)
                                                                                     << is_split);
}

ir_instr *spirv_to_interface(ir_builder *b, ir_instr *value, bool is_signed)
{
    ir_type words = spirv_interface_type(value->type);
    if (ir_type_bits(value->type) == 64)
        return spirv_bitcast(b, words, value);
    ir_op extend = is_signed ? IR_OP_ICONVERT : IR_OP_UCONVERT;
    return spirv_convert(b, ir_type_is_float(words) ? IR_OP_FCONVERT : extend, words, value);
}

ir_instr *spirv_from_interface(ir_builder *b, ir_instr *words, ir_type type)
{
    if (ir_type_bits(type) == 64)
        return spirv_bitcast(b, type, words);
    return spirv_convert(b, ir_type_is_float(type) ? IR_OP_FCONVERT : IR_OP_UCONVERT, type, words);
}

static void capture_words(spirv_reader *r, site *at, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; at->is_captured && i < count; i++, at->offset += sizeof(uint32_t)) {
        spirv_require(r,
                      at->buffer < IR_MAX_FEEDBACK_BUFFERS && at->stream < IR_MAX_STREAMS &&
                          at->stride <= IR_MAX_FEEDBACK_STRIDE && at->offset < at->stride,
                      "transform feedback has %d buffers and streams, and an output must lie within a stride "
                      "of at most %d bytes",
                      IR_MAX_FEEDBACK_BUFFERS, IR_MAX_FEEDBACK_STRIDE);
        array_push(r->scratch, &r->captures,
                   (ir_capture){first + i, at->offset, at->stride, at->buffer, at->stream});
    }
}

static ir_instr *read_location(spirv_reader *r, const site *at, ir_type type)
{
    ir_interpolation how = ir_type_is_float(type) ? at->interpolation : IR_FLAT;
    ir_instr *access = at->where && how != IR_FLAT ? ir_emit(&r->b, IR_OP_INTERPOLATE, type, at->where)
                                                   : ir_emit_array(&r->b, IR_OP_LOAD_INPUT, type, 0, NULL);
    if (at->is_centroid && !at->where && how != IR_FLAT)
        how = how == IR_SMOOTH ? IR_SMOOTH_CENTROID : IR_NO_PERSPECTIVE_CENTROID;
    if (r->module->info.stage == IR_STAGE_FRAGMENT)
        access->imm[2] = how;
    return access;
}

/* Moves what one location holds of a number. For an input, `value` is NULL and the result is what was read.
 */
static ir_instr *move_location(spirv_reader *r, site *at, ir_type type, bool is_signed, ir_instr *value)
{
    ir_builder *b = &r->b;
    ir_type wide = spirv_interface_type(type);
    unsigned count = ir_type_count(wide);
    spirv_require(r, at->location < IR_MAX_LOCATIONS && at->component <= IR_MAX_COMPONENTS - count,
                  "an input or output is missing its location, or lies beyond the %d that there are",
                  IR_MAX_LOCATIONS);
    ir_instr *access;
    if (value) {
        access = ir_emit(b, IR_OP_STORE_OUTPUT, IR_VOID, spirv_to_interface(b, value, is_signed));
        capture_words(r, at, 4 * at->location + at->component, count);
    } else {
        access = read_location(r, at, wide);
        value = spirv_from_interface(b, access, type);
    }
    access->imm[0] = at->location++;
    access->imm[1] = at->component;
    return value;
}

static void move_number(spirv_reader *r, spirv_pointer pointer, site *at)
{
    const spirv_type *type = pointer.to.type;
    spirv_require(r, type->kind == SPIRV_NUMBER && !ir_type_is_bool(type->ir),
                  "the type %%%u cannot be an input or output", type->id);
    unsigned count = ir_type_count(type->ir), most = ir_type_bits(type->ir) == 64 ? 2 : 4;
    ir_instr *output = at->is_output ? spirv_load(r, pointer)->leaf : NULL;
    if (output && at->is_mediump_varying)
        output = spirv_narrow_varying(r, output);
    for (unsigned first = 0; first < count; first += most) {
        unsigned length = MIN(most, count - first);
        ir_instr *value = move_location(r, at, ir_type_vector(type->ir, length), type->is_signed,
                                        output ? spirv_slice(&r->b, output, first, length) : NULL);
        if (!output && at->is_mediump_varying)
            value = spirv_narrow_varying(r, value);
        if (!output)
            ir_emit(&r->b, IR_OP_STORE_LOCAL, IR_VOID, pointer.base, ir_i32(&r->b, pointer.offset + first),
                    value);
    }
}

static void read_capture(const spirv_reader *r, uint32_t id, int member, site *at)
{
    const SpvDecoration decorations[] = {SpvDecorationXfbBuffer, SpvDecorationStream, SpvDecorationOffset,
                                         SpvDecorationXfbStride};
    uint32_t *const fields[] = {&at->buffer, &at->stream, &at->offset, &at->stride};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const uint32_t *literal = spirv_decoration(r, id, member, decorations[i]);
        if (literal)
            *fields[i] = *literal;
    }
    at->is_captured |= r->entry.has_feedback && spirv_decoration(r, id, member, SpvDecorationOffset);
}

static void read_site(const spirv_reader *r, uint32_t id, int member, site *at)
{
    read_capture(r, id, member, at);
    const uint32_t *location = spirv_decoration(r, id, member, SpvDecorationLocation);
    const uint32_t *component = spirv_decoration(r, id, member, SpvDecorationComponent);
    at->location = location ? *location : at->location;
    at->component = component ? *component : 0;
    if (spirv_decoration(r, id, member, SpvDecorationFlat))
        at->interpolation = IR_FLAT;
    else if (spirv_decoration(r, id, member, SpvDecorationNoPerspective))
        at->interpolation = IR_NO_PERSPECTIVE;
    bool is_varying = at->is_output != (r->module->info.stage == IR_STAGE_FRAGMENT);
    at->is_mediump_varying |= is_varying && spirv_decoration(r, id, member, SpvDecorationRelaxedPrecision);
    if (r->module->info.stage != IR_STAGE_FRAGMENT)
        return;
    const uint32_t *index = spirv_decoration(r, id, member, SpvDecorationIndex);
    if (at->is_output && index && *index)
        at->location += IR_SECOND_SOURCE;
    at->is_centroid |= spirv_decoration(r, id, member, SpvDecorationCentroid) != NULL;
    r->module->info.sample_shading |= !at->is_output && spirv_decoration(r, id, member, SpvDecorationSample);
}

static void move_locations(spirv_reader *r, spirv_pointer pointer, site *at)
{
    const spirv_type *type = pointer.to.type;
    spirv_spend(r, 1);
    /* What holds a 64-bit number is captured at a multiple of 8 bytes, and padded to one. */
    uint32_t alignment = MAX(type->alignment, 1);
    at->offset = (uint32_t)align_up(at->offset, alignment);
    if (type->ir) {
        move_number(r, pointer, at);
        return;
    }
    /* Each element of an array of blocks is captured in a buffer of its own. */
    bool has_blocks =
        type->kind == SPIRV_ARRAY && spirv_decoration(r, type->element->id, SPIRV_WHOLE, SpvDecorationBlock);
    for (uint32_t i = 0; i < type->length; i++) {
        site inner = *at;
        inner.buffer += has_blocks ? i : 0;
        if (type->kind == SPIRV_STRUCT)
            read_site(r, type->id, (int)i, &inner);
        move_locations(r, spirv_step(r, pointer, ir_i32(&r->b, i)), &inner);
        at->location = inner.location;
        at->offset = inner.offset;
    }
    at->offset = (uint32_t)align_up(at->offset, alignment);
}

void spirv_read_input(spirv_reader *r, const spirv_variable *variable, ir_instr *local, ir_instr *where)
{
    site at = {.location = IR_MAX_LOCATIONS, .is_centroid = true, .where = where};
    read_site(r, variable->id, SPIRV_WHOLE, &at);
    move_locations(r, spirv_slots_pointer(variable->type, local), &at);
}

static spirv_pointer global_pointer(spirv_reader *r, const spirv_variable *variable)
{
    return spirv_slots_pointer(variable->type,
                               ir_emit_imm(&r->b, IR_OP_GLOBAL, IR_I32, variable->global - 1));
}

static void move_builtin(spirv_reader *r, const spirv_variable *variable, int member, site at)
{
    spirv_pointer pointer = global_pointer(r, variable);
    if (member != SPIRV_WHOLE) {
        pointer = spirv_step(r, pointer, ir_i32(&r->b, member));
        read_capture(r, variable->type->id, member, &at);
    }
    capture_words(r, &at, spirv_move_builtin(r, variable, member, pointer), pointer.to.type->slots);
}

static void move_variable(spirv_reader *r, const spirv_variable *variable)
{
    site at = {.location = IR_MAX_LOCATIONS, .is_output = variable->storage == SpvStorageClassOutput};
    if (spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn)) {
        read_capture(r, variable->id, SPIRV_WHOLE, &at);
        move_builtin(r, variable, SPIRV_WHOLE, at);
    } else if (spirv_decoration(r, variable->type->id, 0, SpvDecorationBuiltIn)) {
        read_capture(r, variable->id, SPIRV_WHOLE, &at);
        for (uint64_t left = variable->used_members; left; left &= left - 1)
            move_builtin(r, variable, __builtin_ctzll(left), at);
    } else {
        read_site(r, variable->id, SPIRV_WHOLE, &at);
        move_locations(r, global_pointer(r, variable), &at);
    }
}

static bool is_per_sample(const spirv_reader *r, const spirv_variable *input)
{
    const uint32_t *code = spirv_decoration(r, input->id, SPIRV_WHOLE, SpvDecorationBuiltIn);
    return code ? *code == SpvBuiltInSampleId || *code == SpvBuiltInSamplePosition
                : spirv_decoration(r, input->id, SPIRV_WHOLE, SpvDecorationSample) != NULL;
}

/* All the invocations of a patch share its outputs, so none may go on until all have initialized them. */
static void use_output(spirv_reader *r, spirv_variable *output)
{
    spirv_pointer pointer = spirv_variable_pointer(r, output);
    if (pointer.to.space == SPIRV_IO && output->initializer) {
        spirv_store(r, pointer, output->initializer);
        ir_emit_array(&r->b, IR_OP_BARRIER, IR_VOID, 0, NULL);
    }
    bool is_block = pointer.to.space == SPIRV_SLOTS && output->type->kind == SPIRV_STRUCT;
    for (uint32_t i = 0; is_block && i < output->type->length; i++) {
        if (spirv_decoration(r, output->type->id, (int)i, SpvDecorationOffset))
            spirv_use_interface(r, output, (int)i);
    }
}

/* Though no code uses them, an output with an initializer has a value, one that transform feedback captures
 * takes room in its buffer, and an input can ask for sample shading. */
static void use_listed_variables(spirv_reader *r)
{
    for (uint32_t i = 0; i < r->entry.interface_count; i++) {
        spirv_variable *variable = spirv_find(r, r->entry.interface[i], SPIRV_ID_VALUE)->variable;
        if (!variable)
            continue;
        if (variable->storage == SpvStorageClassOutput && (variable->initializer || r->entry.has_feedback))
            use_output(r, variable);
        if (variable->storage == SpvStorageClassInput && r->module->info.stage == IR_STAGE_FRAGMENT)
            r->module->info.sample_shading |= is_per_sample(r, variable);
    }
}

/* Ends the function that is being built. */
static void store_outputs(spirv_reader *r)
{
    array_foreach (variable, &r->globals) {
        if ((*variable)->storage == SpvStorageClassOutput)
            move_variable(r, *variable);
    }
    ir_break(&r->b, r->b.fn->root);

    ir_module *module = r->module;
    size_t size = r->captures.count * sizeof(ir_capture);
    if (size) {
        array_push(module->arena, &module->tables,
                   (ir_table){arena_copy(module->arena, r->captures.data, size), size});
        module->info.modes[IR_MODE_CAPTURES] = (uint32_t)module->tables.count;
    }
}

void spirv_build_entry(spirv_reader *r, uint32_t main_index)
{
    spirv_begin_body(r, ir_entry(r->module));
    r->in = (spirv_instr){0};
    use_listed_variables(r);
    spirv_spoil_shared(r);
    array_foreach (variable, &r->globals) {
        if ((*variable)->storage == SpvStorageClassInput)
            move_variable(r, *variable);
        else
            spirv_initialize(r, global_pointer(r, *variable), *variable);
    }
    ir_emit_imm(&r->b, IR_OP_CALL, IR_VOID, main_index);
    if (r->entry.output_function) {
        ir_break(&r->b, r->b.fn->root);
        spirv_begin_body(r, r->module->functions.data[r->entry.output_function]);
    }
    store_outputs(r);
}

/* The outputs are known only when all the code has been read, so a function that is filled in last stores
 * them. */
static void read_emit(spirv_reader *r)
{
    if (!r->entry.output_function) {
        r->entry.output_function = (uint32_t)r->module->functions.count;
        ir_function_create(r->module, "store_outputs");
    }
    uint64_t stream = r->in.count ? spirv_integer_constant(r, spirv_word(r, 0))->bits[0] : 0;
    ir_emit_imm(&r->b, IR_OP_CALL, IR_VOID, r->entry.output_function);
    ir_emit_imm(&r->b, IR_OP_EMIT_VERTEX, IR_VOID, (uint32_t)MIN(stream, IR_MAX_STREAMS));
}

static void read_end_primitive(spirv_reader *r)
{
    ir_emit_array(&r->b, IR_OP_END_PRIMITIVE, IR_VOID, 0, NULL);
}

const spirv_op spirv_geometry_ops[] = {
    SPIRV_STATEMENT(EmitVertex, read_emit),
    SPIRV_STATEMENT(EmitStreamVertex, read_emit),
    SPIRV_STATEMENT(EndPrimitive, read_end_primitive),
    SPIRV_STATEMENT(EndStreamPrimitive, read_end_primitive),
    {0},
};
