/* Checks an instruction against tables of the ops and built-ins that each shader stage may use. */
#include "ir/shader/interface.h"

/* The stages that have an op or a built-in, as bits. */
enum {
    KERNEL = 1 << IR_STAGE_KERNEL,
    VERTEX = 1 << IR_STAGE_VERTEX,
    CONTROL = 1 << IR_STAGE_TESS_CONTROL,
    EVALUATION = 1 << IR_STAGE_TESS_EVALUATION,
    GEOMETRY = 1 << IR_STAGE_GEOMETRY,
    FRAGMENT = 1 << IR_STAGE_FRAGMENT,
    COMPUTE = 1 << IR_STAGE_COMPUTE,
    TAKES_PRIMITIVES = CONTROL | EVALUATION | GEOMETRY,
    MAKES_VERTICES = VERTEX | EVALUATION | GEOMETRY,
};

bool ir_has_builtin(ir_stage stage, ir_builtin builtin, ir_op access)
{
    static const struct {
        uint8_t loads, stores;
    } builtins[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_POSITION] = {0, MAKES_VERTICES},
        [IR_BUILTIN_POINT_SIZE] = {0, MAKES_VERTICES},
        [IR_BUILTIN_VERTEX_INDEX] = {VERTEX, 0},
        [IR_BUILTIN_INSTANCE_INDEX] = {VERTEX, 0},
        [IR_BUILTIN_BASE_VERTEX] = {VERTEX, 0},
        [IR_BUILTIN_BASE_INSTANCE] = {VERTEX, 0},
        [IR_BUILTIN_DRAW_INDEX] = {VERTEX, 0},
        [IR_BUILTIN_VIEW_INDEX] = {VERTEX | TAKES_PRIMITIVES | FRAGMENT, 0},
        [IR_BUILTIN_FRAG_COORD] = {FRAGMENT, 0},
        [IR_BUILTIN_FRONT_FACING] = {FRAGMENT, 0},
        [IR_BUILTIN_POINT_COORD] = {FRAGMENT, 0},
        [IR_BUILTIN_FRAG_DEPTH] = {0, FRAGMENT},
        [IR_BUILTIN_FRAG_STENCIL] = {0, FRAGMENT},
        [IR_BUILTIN_SAMPLE_INDEX] = {FRAGMENT, 0},
        [IR_BUILTIN_SAMPLE_POSITION] = {FRAGMENT, 0},
        [IR_BUILTIN_SAMPLE_MASK] = {FRAGMENT, FRAGMENT},
        [IR_BUILTIN_WORKGROUP_ID] = {COMPUTE, 0},
        [IR_BUILTIN_WORKGROUP_COUNT] = {COMPUTE, 0},
        [IR_BUILTIN_LOCAL_INDEX] = {COMPUTE, 0},
        [IR_BUILTIN_PRIMITIVE_ID] = {TAKES_PRIMITIVES | FRAGMENT, GEOMETRY},
        [IR_BUILTIN_LAYER] = {FRAGMENT, MAKES_VERTICES},
        [IR_BUILTIN_VIEWPORT_INDEX] = {FRAGMENT, MAKES_VERTICES},
        [IR_BUILTIN_INVOCATION_ID] = {CONTROL | GEOMETRY, 0},
        [IR_BUILTIN_PATCH_VERTICES] = {CONTROL | EVALUATION, 0},
        [IR_BUILTIN_TESS_COORD] = {EVALUATION, 0},
    };
    return builtin < IR_BUILTIN_COUNT &&
           (access == IR_OP_LOAD_BUILTIN ? builtins[builtin].loads : builtins[builtin].stores) >> stage & 1;
}

uint32_t ir_builtin_word(ir_builtin builtin)
{
    static const uint8_t words[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_POSITION] = IR_POSITION_WORD,
        [IR_BUILTIN_POINT_SIZE] = IR_POINT_SIZE_WORD,
        [IR_BUILTIN_LAYER] = IR_LAYER_WORD,
        [IR_BUILTIN_VIEWPORT_INDEX] = IR_VIEWPORT_WORD,
        [IR_BUILTIN_PRIMITIVE_ID] = IR_PRIMITIVE_ID_WORD,
    };
    return words[builtin];
}

static bool suits_stage(const ir_instr *instr, ir_stage stage)
{
    static const uint8_t io_loads[IR_IO_COUNT] = {
        [IR_IO_INPUT] = TAKES_PRIMITIVES, [IR_IO_OUTPUT] = CONTROL, [IR_IO_PATCH] = CONTROL | EVALUATION};
    static const uint8_t ops[IR_OP_COUNT] = {
        [IR_OP_LOAD_INPUT] = VERTEX | FRAGMENT,
        [IR_OP_STORE_OUTPUT] = MAKES_VERTICES | FRAGMENT,
        [IR_OP_EMIT_VERTEX] = GEOMETRY,
        [IR_OP_END_PRIMITIVE] = GEOMETRY,
        [IR_OP_INTERPOLATE] = FRAGMENT,
        [IR_OP_DISCARD] = FRAGMENT,
        [IR_OP_IS_HELPER] = FRAGMENT,
        [IR_OP_LOAD_SHARED] = FRAGMENT | COMPUTE,
        [IR_OP_STORE_SHARED] = FRAGMENT | COMPUTE,
        [IR_OP_ATOMIC_SHARED] = COMPUTE,
        [IR_OP_BARRIER] = CONTROL | COMPUTE,
        [IR_OP_PARAM] = KERNEL,
        [IR_OP_INVOKE] = KERNEL,
    };
    switch (instr->op) {
    case IR_OP_LOAD_BUILTIN:
    case IR_OP_STORE_BUILTIN:
        return ir_has_builtin(stage, instr->imm[0], instr->op);
    case IR_OP_LOAD_IO:
        return io_loads[instr->imm[0]] >> stage & 1;
    case IR_OP_STORE_IO:
        return stage == IR_STAGE_TESS_CONTROL && instr->imm[0] != IR_IO_INPUT;
    default:
        return !ops[instr->op] || ops[instr->op] >> stage & 1;
    }
}

static bool check_io(const ir_instr *access, tw_error *error)
{
    ir_type type = (access->op == IR_OP_LOAD_IO ? access : ir_source(access, 2))->type;
    return (ir_type_bits(type) == 32 && access->imm[2] &&
            (uint64_t)access->imm[1] + access->imm[2] <= IR_IO_LOCATION_COUNT) ||
           error_set(error, "this '%s' must move 32-bit words within %d locations", ir_ops[access->op].name,
                     IR_IO_LOCATION_COUNT);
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
    if (instr->op == IR_OP_LOAD_IO || instr->op == IR_OP_STORE_IO)
        return check_io(instr, error);
    if (instr->op == IR_OP_EMIT_VERTEX && instr->imm[0] >= IR_MAX_STREAMS)
        return error_set(error, "there are only %d vertex streams", IR_MAX_STREAMS);
    if (instr->op == IR_OP_STORE_OUTPUT)
        return check_location(instr, ir_source(instr, 0)->type, stage != IR_STAGE_FRAGMENT, error);
    return (instr->op != IR_OP_LOAD_INPUT && instr->op != IR_OP_INTERPOLATE) ||
           check_location(instr, instr->type, stage == IR_STAGE_FRAGMENT, error);
}

const ir_capture *ir_captures(const ir_module *module, size_t *count)
{
    uint32_t table = module->info.modes[IR_MODE_CAPTURES];
    *count = table ? module->tables.data[table - 1].size / sizeof(ir_capture) : 0;
    return table ? module->tables.data[table - 1].data : NULL;
}

static bool check_captures(const ir_module *module, tw_error *error)
{
    size_t count;
    const ir_capture *captures = ir_captures(module, &count);
    uint32_t strides[IR_MAX_FEEDBACK_BUFFERS] = {0};
    for (size_t i = 0; i < count; i++) {
        ir_capture capture = captures[i];
        if (capture.word >= 4 * IR_IO_LOCATION_COUNT || capture.buffer >= IR_MAX_FEEDBACK_BUFFERS ||
            capture.stream >= IR_MAX_STREAMS || capture.offset + sizeof(uint32_t) > capture.stride)
            return error_set(
                error,
                "a captured output lies outside its buffer's stride, or past the %d buffers or streams",
                IR_MAX_FEEDBACK_BUFFERS);
        if (strides[capture.buffer] && strides[capture.buffer] != capture.stride)
            return error_set(error, "the outputs that are captured in buffer %u have different strides",
                             capture.buffer);
        strides[capture.buffer] = capture.stride;
    }
    return true;
}

bool ir_check_modes(const ir_module *module, tw_error *error)
{
    const uint32_t *modes = module->info.modes;
    bool is_geometry = module->info.stage == IR_STAGE_GEOMETRY;
    uint32_t most_vertices = is_geometry ? IR_MAX_GEOMETRY_VERTICES : IR_MAX_PATCH_VERTICES;
    if (modes[IR_MODE_OUTPUT_VERTICES] > most_vertices)
        return error_set(error, "the shader has %u output vertices, and the limit is %u",
                         modes[IR_MODE_OUTPUT_VERTICES], most_vertices);
    if (modes[IR_MODE_INVOCATIONS] > IR_MAX_GEOMETRY_INVOCATIONS)
        return error_set(error, "the shader has %u invocations, and the limit is %d",
                         modes[IR_MODE_INVOCATIONS], IR_MAX_GEOMETRY_INVOCATIONS);
    if (is_geometry && (modes[IR_MODE_OUTPUT_SIZE] < 1 || modes[IR_MODE_OUTPUT_SIZE] > 3))
        return error_set(error, "a geometry shader must emit points, lines or triangles");
    return modes[IR_MODE_CAPTURES] <= module->tables.count
               ? check_captures(module, error)
               : error_set(error, "the table of captures is missing");
}
