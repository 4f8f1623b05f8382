/* Translates functions and calls.
 *
 * A composite argument is passed as its scalar and vector leaves. A pointer is passed as its base and its
 * offset, and the result comes back through a local of the caller. The rest of a pointer, such as its
 * binding, must be known at compile time. So a function is specialized: it is translated once for each
 * combination of pointer targets that it is called with.
 */
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"

struct spirv_instance {
    const spirv_function *function;
    ir_function *fn;
    uint32_t index; /* in the module */
    /* One for the result and then one for each argument. All but a pointer's have only a type. */
    const spirv_target *signature;
    uint32_t length;
};

typedef ARRAY(ir_instr *) argument_list;

static const spirv_instance *find_instance(spirv_reader *r, uint32_t id, const spirv_target *signature,
                                           uint32_t length)
{
    const spirv_id *named = spirv_find(r, id, SPIRV_ID_FUNCTION);
    spirv_function *function = named->function;
    spirv_require(r, function->entry, "the function %%%u has no body", id);
    void **slot = hash_map_slot(r->scratch, &function->instances, signature, length * sizeof *signature);
    if (!*slot) {
        /* glslang's names go on with the types of the parameters. */
        const char *name = named->name ? named->name : "function";
        name = arena_printf(r->scratch, "%.*s", (int)strcspn(name, "("), name);
        spirv_instance instance = {function, ir_function_create(r->module, name),
                                   (uint32_t)r->module->functions.count - 1, signature, length};
        *slot = arena_copy(r->scratch, &instance, sizeof instance);
        array_push(r->scratch, &r->pending, *slot);
    }
    return *slot;
}

static void pass_leaves(spirv_reader *r, const spirv_value *value, argument_list *arguments)
{
    spirv_spend(r, 1);
    if (value->leaf)
        array_push(r->scratch, arguments, spirv_use(r, value->leaf));
    for (uint32_t i = 0; !value->leaf && i < value->type->length; i++)
        pass_leaves(r, value->parts[i], arguments);
}

static spirv_target pass_argument(spirv_reader *r, uint32_t operand, argument_list *arguments)
{
    const spirv_value *value = spirv_find(r, spirv_word(r, operand), SPIRV_ID_VALUE)->value;
    if (!value->pointer) {
        pass_leaves(r, value, arguments);
        return (spirv_target){.type = value->type->shape, .space = SPIRV_BY_VALUE};
    }
    spirv_pointer pointer = spirv_pointer_operand(r, operand);
    spirv_require(r, !pointer.component, "a pointer to a computed component cannot be passed");
    array_push(r->scratch, arguments, pointer.base ? pointer.base : ir_i32(&r->b, 0));
    array_push(r->scratch, arguments, spirv_offset(r, &pointer));
    return pointer.to;
}

static const spirv_value *read_call(spirv_reader *r)
{
    uint32_t callee = spirv_word(r, 0), length = r->in.count;
    const spirv_type *type = r->in.type;
    spirv_target *signature = arena_array(r->scratch, spirv_target, length);
    argument_list arguments = {0};
    ir_instr *result = NULL;
    if (type->kind != SPIRV_VOID) {
        spirv_require_holdable(r, type);
        result = ir_local(&r->b, type->slots, type->slot_bits);
        signature[0].type = type->shape;
        array_push(r->scratch, &arguments, result);
    }
    for (uint32_t i = 1; i < length; i++)
        signature[i] = pass_argument(r, i, &arguments);

    const spirv_instance *instance = find_instance(r, callee, signature, length);
    spirv_observe_point(r, OBSERVE_CALL, instance->fn->name);
    bool is_authors = !observe_is_shadertoy_entry(instance->fn->name);
    if (is_authors)
        spirv_annotate_point(r, IR_ANNOTATION_CALL, ir_bool(&r->b, true));
    ir_emit_array(&r->b, IR_OP_CALL, IR_VOID, (unsigned)arguments.count, arguments.data)->imm[0] =
        instance->index;
    if (is_authors)
        spirv_annotate_point(r, IR_ANNOTATION_CALL, ir_bool(&r->b, false));
    spirv_observe_point(r, OBSERVE_RETURN, instance->fn->name);
    return result ? spirv_load(r, spirv_slots_pointer(type, result)) : NULL;
}

static ir_instr *next_parameter(spirv_reader *r, ir_type type)
{
    return ir_emit_imm(&r->b, IR_OP_PARAM, type, r->body.parameter_count++);
}

static const spirv_value *receive_leaves(spirv_reader *r, const spirv_type *type)
{
    if (type->ir)
        return spirv_leaf(r, type, next_parameter(r, type->ir));
    spirv_value *value = spirv_composite(r, type);
    for (uint32_t i = 0; i < type->length; i++)
        value->parts[i] = receive_leaves(r, spirv_part_type(type, i));
    return value;
}

static const spirv_value *receive_argument(spirv_reader *r, const spirv_type *type,
                                           const spirv_target *target)
{
    if (target->space == SPIRV_BY_VALUE) {
        spirv_require_shape(r, target->type, type);
        return receive_leaves(r, type);
    }
    bool is_chosen = target->space == SPIRV_BUFFER && !target->variable;
    ir_type base = target->space == SPIRV_ADDRESS ? IR_I64 : ir_type_vector(IR_I32, 1 + is_chosen);
    spirv_pointer pointer = {.to = *target, .base = next_parameter(r, base)};
    pointer.dynamic = next_parameter(r, IR_I32);
    return spirv_pointer_value(r, type, &pointer);
}

static void read_parameters(spirv_reader *r, const spirv_instance *instance)
{
    spirv_decode(r, instance->function->offset);
    const spirv_type *result = spirv_type_operand(r, 0), *expected = instance->signature[0].type;
    spirv_require(r, result->kind == SPIRV_VOID ? !expected : result->shape == expected,
                  "its result does not match the call");
    if (expected) {
        r->body.result_type = result;
        r->body.result = next_parameter(r, IR_I32);
    }
    uint32_t count = 1;
    for (spirv_decode(r, r->in.end); r->in.code != SpvOpLabel; spirv_decode(r, r->in.end)) {
        if (r->in.code != SpvOpFunctionParameter)
            continue;
        spirv_require(r, count < instance->length, "the call has too few arguments");
        const spirv_value *value =
            receive_argument(r, spirv_type_operand(r, 0), &instance->signature[count++]);
        spirv_define(r, spirv_word(r, 1), SPIRV_ID_VALUE)->value = value;
        ir_source_location location = r->b.source_location;
        r->b.source_location = instance->function->source_location;
        spirv_observe_parameter(r, spirv_word(r, 1), value);
        r->b.source_location = location;
    }
    spirv_require(r, count == instance->length, "the call has too many arguments");
}

void spirv_begin_body(spirv_reader *r, ir_function *fn)
{
    r->b = ir_builder_at_end(fn);
    r->body = (spirv_body){.fn = fn};
}

uint32_t spirv_translate_functions(spirv_reader *r)
{
    static const spirv_target no_result;
    uint32_t main_index = find_instance(r, r->entry.function, &no_result, 1)->index;
    for (size_t i = 0; i < r->pending.count; i++) {
        const spirv_instance *instance = r->pending.data[i];
        spirv_begin_body(r, instance->fn);
        r->body.is_entry_point = instance->index == main_index;
        read_parameters(r, instance);
        spirv_emit_body(r, instance->function);
    }
    return main_index;
}

const spirv_op spirv_function_ops[] = {
    SPIRV_VALUE(FunctionCall, read_call, 0),
    SPIRV_STRUCTURE(Function),
    SPIRV_STRUCTURE(FunctionParameter),
    SPIRV_STRUCTURE(FunctionEnd),
    {0},
};
