/* Declaring variables, and choosing the memory that each one lives in. */
#include "ir/spirv/memory.h"

static spirv_variable *create_variable(spirv_reader *r, uint32_t id)
{
    spirv_variable *variable = arena_new(r->scratch, spirv_variable);
    variable->id = id;
    spirv_slot(r, id)->variable = variable;
    return variable;
}

static void note_write(spirv_reader *r, uint32_t pointer, uint32_t value)
{
    spirv_variable *variable = spirv_slot(r, pointer)->variable;
    if (variable) {
        if (!variable->write_count++)
            variable->first_write = r->in.offset;
        variable->written_value = pointer == variable->id ? value : 0;
    }
}

void spirv_note_writes(spirv_reader *r)
{
    switch (r->in.code) {
    case SpvOpVariable:
        create_variable(r, spirv_word(r, 1));
        if (r->in.count > 3)
            note_write(r, spirv_word(r, 1), spirv_word(r, 3));
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject: {
        spirv_id *result = spirv_slot(r, spirv_word(r, 1));
        result->variable = spirv_slot(r, spirv_word(r, 2))->variable;
        break;
    }
    case SpvOpStore:
        note_write(r, spirv_word(r, 0), spirv_word(r, 1));
        break;
    case SpvOpCopyMemory:
        note_write(r, spirv_word(r, 0), 0);
        break;
    case SpvOpFunctionCall:
        for (uint32_t i = 3; i < r->in.count; i++)
            note_write(r, spirv_word(r, i), 0);
        break;
    case SpvOpExtInst:
        if (r->in.count == 6 && (spirv_word(r, 3) == GLSLstd450Modf || spirv_word(r, 3) == GLSLstd450Frexp))
            note_write(r, spirv_word(r, 5), 0);
        break;
    default:
        break;
    }
}

/* Whether all that is ever written to it is one constant. If so, it gets that constant's table. */
static bool find_table(spirv_reader *r, spirv_variable *variable)
{
    if (variable->write_count != 1 || !variable->written_value || variable->type->ir)
        return false;
    const spirv_id *written = spirv_slot(r, variable->written_value);
    if (written->kind != SPIRV_ID_VALUE || written->owner)
        return false;
    spirv_require_shape(r, written->value->type, variable->type);
    spirv_require_holdable(r, variable->type);
    variable->table = spirv_table_of(r, variable->written_value);
    return true;
}

unsigned spirv_access_flags(const spirv_reader *r, uint32_t id, int member)
{
    static const struct {
        SpvDecoration decoration;
        spirv_access_flag flag;
    } meanings[] = {
        {SpvDecorationRowMajor, SPIRV_ROW_MAJOR}, {SpvDecorationNonWritable, SPIRV_NON_WRITABLE},
        {SpvDecorationRestrict, SPIRV_RESTRICT},  {SpvDecorationVolatile, SPIRV_VOLATILE},
        {SpvDecorationCoherent, SPIRV_VOLATILE},
    };
    unsigned flags = 0;
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (spirv_decoration(r, id, member, meanings[i].decoration))
            flags |= meanings[i].flag;
    }
    return flags;
}

static ir_instr *global_handle(spirv_reader *r, spirv_variable *variable)
{
    if (!variable->global) {
        spirv_require_holdable(r, variable->type);
        array_push(r->module->arena, &r->module->globals,
                   (ir_global){variable->type->slots, variable->type->slot_bits});
        array_push(r->scratch, &r->globals, variable);
        variable->global = (uint32_t)r->globals.count;
    }
    return ir_emit_imm(&r->b, IR_OP_GLOBAL, IR_I32, variable->global - 1);
}

static spirv_pointer descriptor_pointer(spirv_reader *r, spirv_variable *variable)
{
    const spirv_type *type = variable->type->kind == SPIRV_ARRAY ? variable->type->element : variable->type;
    bool is_opaque = variable->storage == SpvStorageClassUniformConstant;
    spirv_require(r,
                  is_opaque ? type->kind >= SPIRV_IMAGE && type->kind <= SPIRV_SAMPLED_IMAGE
                            : type->kind == SPIRV_STRUCT,
                  "%%%u is not a buffer, an image, a sampler or one array of them", variable->id);
    spirv_target to = {variable->type, variable, .space = is_opaque ? SPIRV_OPAQUE : SPIRV_BUFFER,
                       .flags = spirv_access_flags(r, variable->id, SPIRV_WHOLE)};
    if (variable->storage == SpvStorageClassStorageBuffer ||
        spirv_decoration(r, type->id, SPIRV_WHOLE, SpvDecorationBufferBlock))
        to.flags |= SPIRV_STORAGE;
    return (spirv_pointer){.to = to, .base = ir_i32(&r->b, 0)};
}

spirv_pointer spirv_variable_pointer(spirv_reader *r, spirv_variable *variable)
{
    spirv_pointer pointer = {.to = {.type = variable->type, .variable = variable}};
    switch (variable->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        if (spirv_is_in_io(r, variable))
            return spirv_io_pointer(r, variable);
        spirv_use_interface(r, variable, SPIRV_WHOLE);
        pointer.base = global_handle(r, variable);
        return pointer;
    case SpvStorageClassPrivate:
        if (!find_table(r, variable))
            return spirv_slots_pointer(variable->type, global_handle(r, variable));
        pointer.to.space = SPIRV_TABLE;
        return pointer;
    case SpvStorageClassPushConstant:
        pointer.to.space = SPIRV_PUSH;
        return pointer;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassUniformConstant:
        return descriptor_pointer(r, variable);
    case SpvStorageClassWorkgroup:
        return spirv_shared_pointer(r, variable);
    default:
        spirv_fail(r, "there is no support for storage class %u", variable->storage);
    }
}

static bool is_invariant(const spirv_reader *r, const spirv_variable *variable)
{
    const spirv_type *type = variable->type->kind == SPIRV_ARRAY ? variable->type->element : variable->type;
    for (uint32_t i = 0; type->kind == SPIRV_STRUCT && i < type->length; i++) {
        if (spirv_decoration(r, type->id, (int)i, SpvDecorationInvariant))
            return true;
    }
    return spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationInvariant);
}

void spirv_initialize(spirv_reader *r, spirv_pointer pointer, const spirv_variable *variable)
{
    const spirv_value *value =
        variable->initializer ? variable->initializer : spirv_uninitialised(r, variable->type);
    if (value)
        spirv_store(r, pointer, value);
}

bool spirv_is_authors_name(const char *name)
{
    /* glslang passes arguments, and indexes constants, through variables of these names. */
    return name && *name && strcmp(name, "param") != 0 && strcmp(name, "indexable") != 0;
}

static void name_local(spirv_reader *r, ir_instr *local, const spirv_variable *variable)
{
    ir_module *module = r->module;
    const char *name = spirv_slot(r, variable->id)->name;
    uint32_t slots = variable->type->slots;
    if (!spirv_is_authors_name(name) || !variable->type->ir || slots > 4 ||
        module->names.count + slots > UINT16_MAX)
        return;
    local->name = (uint16_t)(module->names.count + 1);
    for (uint32_t i = 0; i < slots; i++)
        array_push(module->arena, &module->names,
                   slots == 1 ? arena_strdup(module->arena, name)
                              : arena_printf(module->arena, "%s.%c", name, "xyzw"[i]));
}

static spirv_pointer function_variable(spirv_reader *r, spirv_variable *variable)
{
    if (find_table(r, variable))
        return (spirv_pointer){.to = {variable->type, variable, .space = SPIRV_TABLE}};
    ir_instr *local = spirv_local(r, variable->type);
    name_local(r, local, variable);
    spirv_pointer pointer = spirv_slots_pointer(variable->type, local);
    spirv_initialize(r, pointer, variable);
    return pointer;
}

static const spirv_value *read_variable(spirv_reader *r)
{
    uint32_t id = r->in.result;
    spirv_variable *variable = r->body.fn ? spirv_slot(r, id)->variable : create_variable(r, id);
    spirv_require(r, r->in.type->kind == SPIRV_POINTER, "its type is not a pointer");
    spirv_require(r, variable && variable->id == id, "%%%u is defined twice", id);
    variable->type = r->in.type->element;
    variable->storage = spirv_word(r, 0);
    variable->initializer = r->in.count > 1 ? spirv_operand(r, 1) : NULL;
    spirv_require(r, (variable->storage == SpvStorageClassFunction) == (r->body.fn != NULL),
                  "its storage class is out of place");
    if (r->body.fn) {
        spirv_pointer pointer = function_variable(r, variable);
        return spirv_pointer_value(r, r->in.type, &pointer);
    }

    if (variable->initializer)
        note_write(r, id, spirv_word(r, 1));
    if (variable->storage == SpvStorageClassWorkgroup)
        r->has_shared_blocks |=
            spirv_decoration(r, variable->type->id, SPIRV_WHOLE, SpvDecorationBlock) != NULL;
    if (variable->storage == SpvStorageClassOutput) {
        spirv_spend(r, variable->type->kind == SPIRV_STRUCT ? variable->type->length : 0);
        r->is_precise |= is_invariant(r, variable);
    }
    /* A pointer with no type yet stands for the variable until a function uses it. */
    return spirv_pointer_value(r, r->in.type, &(spirv_pointer){.to.variable = variable});
}

const spirv_op spirv_variable_ops[] = {
    SPIRV_OP(Variable, SPIRV_ANYWHERE, .value = read_variable),
    {0},
};
