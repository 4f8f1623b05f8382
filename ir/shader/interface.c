/* Checks an instruction against tables of the ops and built-ins that each shader stage may use. */
#include "ir/shader/interface.h"

#include "ir/signature.h"

/* The stages that have an op or a built-in, as bits. */
enum {
    KERNEL = 1 << IR_STAGE_KERNEL,
    VERTEX = 1 << IR_STAGE_VERTEX,
    FRAGMENT = 1 << IR_STAGE_FRAGMENT,
    COMPUTE = 1 << IR_STAGE_COMPUTE,
};

static bool suits_stage(const ir_instr *instr, ir_stage stage)
{
    static const uint8_t ops[IR_OP_COUNT] = {
        [IR_OP_LOAD_INPUT] = VERTEX | FRAGMENT,
        [IR_OP_STORE_OUTPUT] = VERTEX | FRAGMENT,
        [IR_OP_INTERPOLATE] = FRAGMENT,
        [IR_OP_DISCARD] = FRAGMENT,
        [IR_OP_IS_HELPER] = FRAGMENT,
        [IR_OP_LOAD_SHARED] = COMPUTE,
        [IR_OP_STORE_SHARED] = COMPUTE,
        [IR_OP_ATOMIC_SHARED] = COMPUTE,
        [IR_OP_BARRIER] = COMPUTE,
        [IR_OP_PARAM] = KERNEL,
        [IR_OP_INVOKE] = KERNEL,
    };
    static const struct {
        uint8_t loads, stores;
    } builtins[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_POSITION] = {0, VERTEX},          [IR_BUILTIN_POINT_SIZE] = {0, VERTEX},
        [IR_BUILTIN_VERTEX_INDEX] = {VERTEX, 0},      [IR_BUILTIN_INSTANCE_INDEX] = {VERTEX, 0},
        [IR_BUILTIN_BASE_VERTEX] = {VERTEX, 0},       [IR_BUILTIN_BASE_INSTANCE] = {VERTEX, 0},
        [IR_BUILTIN_DRAW_INDEX] = {VERTEX, 0},        [IR_BUILTIN_VIEW_INDEX] = {VERTEX | FRAGMENT, 0},
        [IR_BUILTIN_FRAG_COORD] = {FRAGMENT, 0},      [IR_BUILTIN_FRONT_FACING] = {FRAGMENT, 0},
        [IR_BUILTIN_POINT_COORD] = {FRAGMENT, 0},     [IR_BUILTIN_FRAG_DEPTH] = {0, FRAGMENT},
        [IR_BUILTIN_FRAG_STENCIL] = {0, FRAGMENT},    [IR_BUILTIN_SAMPLE_INDEX] = {FRAGMENT, 0},
        [IR_BUILTIN_SAMPLE_POSITION] = {FRAGMENT, 0}, [IR_BUILTIN_SAMPLE_MASK] = {FRAGMENT, FRAGMENT},
        [IR_BUILTIN_WORKGROUP_ID] = {COMPUTE, 0},     [IR_BUILTIN_WORKGROUP_COUNT] = {COMPUTE, 0},
        [IR_BUILTIN_LOCAL_INDEX] = {COMPUTE, 0},
    };
    bool loads = instr->op == IR_OP_LOAD_BUILTIN;
    if (!loads && instr->op != IR_OP_STORE_BUILTIN)
        return !ops[instr->op] || ops[instr->op] >> stage & 1;
    uint32_t which = instr->imm[0];
    return which < IR_BUILTIN_COUNT &&
           (loads ? builtins[which].loads : builtins[which].stores) >> stage & 1 &&
           (loads ? instr : ir_source(instr, 0))->type == ir_builtin_type(which);
}

static bool check_location(const ir_instr *access, ir_type type, bool is_varying, tw_error *error)
{
    if (ir_type_bits(type) != 32)
        return error_set(error, "%u-bit shader inputs and outputs are not supported", ir_type_bits(type));
    if (access->imm[0] >= (is_varying ? IR_LOCATION_COUNT : IR_MAX_LOCATIONS) ||
        access->imm[1] > IR_MAX_COMPONENTS - ir_type_count(type))
        return error_set(error, "location %u, component %u is out of range", access->imm[0], access->imm[1]);
    return true;
}

bool ir_check_interface(ir_stage stage, const ir_instr *instr, tw_error *error)
{
    if (!suits_stage(instr, stage))
        return error_set(error, "this '%s' is not supported in this shader stage", ir_ops[instr->op].name);
    if (instr->op == IR_OP_STORE_OUTPUT)
        return check_location(instr, ir_source(instr, 0)->type, stage == IR_STAGE_VERTEX, error);
    return (instr->op != IR_OP_LOAD_INPUT && instr->op != IR_OP_INTERPOLATE) ||
           check_location(instr, instr->type, stage == IR_STAGE_FRAGMENT, error);
}
