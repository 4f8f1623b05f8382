/* Vertex shaders. RDNA2 has a stage for them, which exports their varyings.
 *
 * On RDNA3 they are NGG primitive shaders. A workgroup asks for room for its vertices and primitives, each
 * thread hands one primitive on unchanged and shades one vertex, and the varyings go to the attribute ring in
 * memory.
 */
#include "jit/gpu/amd/amd.h"

/* Our own scalar arguments, which on RDNA3 follow the hardware's. */
#define USER_ARGUMENTS "LLIIII"

enum {
    ROOT,
    VERTEX_TABLE, /* a buffer descriptor for each location, and then the ring's */
    PER_INSTANCE, /* a bit for each location */
    BASE_VERTEX,
    FIRST_INSTANCE,
    DRAW_INDEX,
    USER_COUNT
};

/* The hardware's eight scalar arguments, less the two that LLVM keeps for the scratch descriptor's address.
 */
enum {
    NGG_GROUP_INFO = 0,
    NGG_WAVE_INFO = 1,
    NGG_RING_OFFSET = 3,
    NGG_SYSTEM_COUNT = 6,
    NGG_PRIMITIVE = NGG_SYSTEM_COUNT + USER_COUNT,
    NGG_GEOMETRY_COUNT = 5, /* the vector arguments before the vertex's own */
    INSTANCE_AFTER_VERTEX = 3,
};

enum {
    EXPORT_POSITION = 12,
    EXPORT_PRIMITIVE = 20,
    EXPORT_PARAMETER = 32,
    MESSAGE_ALLOCATE = 9,
    ALLOCATE_PRIMITIVES_SHIFT = 12, /* in that message, above the count of vertices */
    RING_OFFSET_SHIFT = 9,          /* the offset counts units of 512 bytes */
    DESCRIPTOR_SIZE = 16,
    VARYING_SIZE = 16,
    COHERENT_AND_SWIZZLED = 1 | 8,
};

static LLVMValueRef add_function(jit_lowering *l, const char *name)
{
    if (!amd_is_rdna3(l))
        return amd_add_shader(l, name, LLVMAMDGPUVSCallConv, USER_ARGUMENTS "iiii");
    return amd_add_shader(l, name, LLVMAMDGPUGSCallConv,
                          "IIIIII" USER_ARGUMENTS "fiiii"
                          "iiii");
}

static LLVMValueRef user_argument(const jit_lowering *l, unsigned index)
{
    return LLVMGetParam(l->function, gpu_of(l)->first_param + index);
}

static LLVMValueRef index_of(const jit_lowering *l, bool of_instance)
{
    unsigned vertex = USER_COUNT + (amd_is_rdna3(l) ? NGG_GEOMETRY_COUNT : 0);
    return LLVMBuildAdd(l->builder, user_argument(l, vertex + (of_instance ? INSTANCE_AFTER_VERTEX : 0)),
                        user_argument(l, of_instance ? FIRST_INSTANCE : BASE_VERTEX), "");
}

/* Fields of the NGG_GROUP_INFO, NGG_WAVE_INFO and NGG_RING_OFFSET arguments. */
static const amd_bits GROUP_VERTICES = {12, 9};
static const amd_bits GROUP_PRIMITIVES = {22, 9};
static const amd_bits WAVE_VERTICES = {0, 8};
static const amd_bits WAVE_PRIMITIVES = {8, 8};
static const amd_bits WAVE_NUMBER = {24, 4};
static const amd_bits RING_OFFSET = {0, 15};

static LLVMValueRef buffer_descriptor(const jit_lowering *l, unsigned index)
{
    return amd_load_descriptor(l, user_argument(l, VERTEX_TABLE), index * DESCRIPTOR_SIZE,
                               DESCRIPTOR_SIZE / 4);
}

static void lower_load_builtin(jit_lowering *l, const ir_instr *instr)
{
    static const uint8_t arguments[IR_BUILTIN_COUNT] = {[IR_BUILTIN_BASE_VERTEX] = BASE_VERTEX,
                                                        [IR_BUILTIN_BASE_INSTANCE] = FIRST_INSTANCE,
                                                        [IR_BUILTIN_DRAW_INDEX] = DRAW_INDEX};
    ir_builtin builtin = instr->imm[0];
    gpu_define(l, instr,
               arguments[builtin] ? user_argument(l, arguments[builtin])
                                  : index_of(l, builtin == IR_BUILTIN_INSTANCE_INDEX));
}

/* The descriptor has the attribute's format and stride. */
static void lower_load_input(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef per_instance =
        amd_bit_field(l, user_argument(l, PER_INSTANCE), (amd_bits){instr->imm[0], 1});
    LLVMValueRef instance = index_of(l, /*of_instance=*/true), vertex = index_of(l, /*of_instance=*/false),
                 zero = jit_i32(l, 0);
    LLVMValueRef index = jit_select(l, LLVMBuildIsNotNull(l->builder, per_instance, ""), instance, vertex);
    LLVMValueRef attribute =
        gpu_call(l, AMDGCN("struct.buffer.load.format.v4f32"), LLVMVectorType(gpu_float(l), 4),
                 buffer_descriptor(l, instr->imm[0]), index, zero, zero, zero);
    gpu_define_from_vector(l, instr, attribute, instr->imm[1]);
}

/* Goes on in a new block if x < y. Returns the block where control meets again. */
static LLVMBasicBlockRef begin_if_below(const jit_lowering *l, LLVMValueRef x, LLVMValueRef y)
{
    LLVMBasicBlockRef then = LLVMAppendBasicBlockInContext(l->context, l->function, "then");
    LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(l->context, l->function, "after");
    LLVMBuildCondBr(l->builder, LLVMBuildICmp(l->builder, LLVMIntULT, x, y, ""), then, after);
    LLVMPositionBuilderAtEnd(l->builder, then);
    return after;
}

static void end_if(const jit_lowering *l, LLVMBasicBlockRef after)
{
    LLVMBuildBr(l->builder, after);
    LLVMPositionBuilderAtEnd(l->builder, after);
}

static LLVMValueRef wave_number(const jit_lowering *l)
{
    return amd_bit_field(l, LLVMGetParam(l->function, NGG_WAVE_INFO), WAVE_NUMBER);
}

static void allocate_exports(const jit_lowering *l)
{
    LLVMBasicBlockRef after = begin_if_below(l, wave_number(l), jit_i32(l, 1));
    LLVMValueRef info = LLVMGetParam(l->function, NGG_GROUP_INFO),
                 vertices = amd_bit_field(l, info, GROUP_VERTICES);
    LLVMValueRef primitives = LLVMBuildShl(l->builder, amd_bit_field(l, info, GROUP_PRIMITIVES),
                                           jit_i32(l, ALLOCATE_PRIMITIVES_SHIFT), "");
    gpu_call(l, AMDGCN("s.sendmsg"), gpu_void(l), jit_i32(l, MESSAGE_ALLOCATE),
             LLVMBuildOr(l->builder, primitives, vertices, ""));
    end_if(l, after);
}

static void begin_ngg(jit_lowering *l)
{
    gpu_lowering at_start = gpu_at_start(l);
    gpu_call(&at_start.l, AMDGCN("init.exec"), gpu_void(l), LLVMConstAllOnes(jit_int_type(l, 64)));
    allocate_exports(l);

    LLVMValueRef info = LLVMGetParam(l->function, NGG_WAVE_INFO), lane = amd_lane_id(l);
    LLVMValueRef unused = LLVMGetPoison(gpu_float(l));
    LLVMBasicBlockRef after = begin_if_below(l, lane, amd_bit_field(l, info, WAVE_PRIMITIVES));
    amd_export(l, EXPORT_PRIMITIVE, 1,
               (LLVMValueRef[]){LLVMGetParam(l->function, NGG_PRIMITIVE), unused, unused, unused},
               /*is_last=*/true);
    end_if(l, after);
    gpu_of(l)->stage->end = begin_if_below(l, lane, amd_bit_field(l, info, WAVE_VERTICES));
}

uint32_t amd_written_distances(const ir_module *vertex)
{
    uint32_t written = 0;
    ir_foreach_nested (instr, ir_entry(vertex)->root) {
        if (instr->op == IR_OP_STORE_OUTPUT && instr->imm[0] >= IR_CLIP_DISTANCES)
            written |= bit_mask(ir_type_count(ir_source(instr, 0)->type))
                       << (4 * (instr->imm[0] - IR_CLIP_DISTANCES) + instr->imm[1]);
    }
    return written;
}

/* The position, the point size and the distances take the position targets in turn, with no gaps. */
static void export_position(const jit_lowering *l)
{
    const amd_stage *stage = gpu_of(l)->stage;
    amd_output vectors[2 + AMD_MAX_DISTANCES / 4] = {stage->builtins[IR_BUILTIN_POSITION],
                                                     stage->builtins[IR_BUILTIN_POINT_SIZE]};
    unsigned words = amd_output_mask(&vectors[1]) ? 8 : 4;
    for (uint32_t left = amd_written_distances(l->source); left; left &= left - 1, words++) {
        unsigned distance = __builtin_ctz(left);
        vectors[words / 4].components[words % 4] =
            stage->outputs[IR_CLIP_DISTANCES + distance / 4].components[distance % 4];
    }
    for (unsigned i = 0; 4 * i < words; i++)
        amd_export_output(l, EXPORT_POSITION + i, i ? amd_output_mask(&vectors[i]) : 0xf, &vectors[i],
                          /*is_last=*/4 * (i + 1) >= words);
}

static void store_in_ring(const jit_lowering *l, const amd_output *output, unsigned location)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef values[IR_MAX_COMPONENTS], data = LLVMGetPoison(LLVMVectorType(gpu_float(l), 4));
    amd_output_values(l, output, values);
    for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++)
        data = LLVMBuildInsertElement(b, data, values[c], jit_i32(l, c), "");
    LLVMValueRef first = LLVMBuildMul(b, wave_number(l), jit_i32(l, gpu_of(l)->wave_size), "");
    LLVMValueRef vertex = LLVMBuildAdd(b, first, amd_lane_id(l), "");
    LLVMValueRef base =
        LLVMBuildShl(b, amd_bit_field(l, LLVMGetParam(l->function, NGG_RING_OFFSET), RING_OFFSET),
                     jit_i32(l, RING_OFFSET_SHIFT), "");
    gpu_call(l, AMDGCN("struct.buffer.store.v4f32"), gpu_void(l), data,
             buffer_descriptor(l, IR_MAX_LOCATIONS), vertex, jit_i32(l, location * VARYING_SIZE), base,
             jit_i32(l, COHERENT_AND_SWIZZLED));
}

/* The last position lets pixel shaders start, so the ring must have been written by then. */
static void end_ngg(jit_lowering *l)
{
    const amd_stage *stage = gpu_of(l)->stage;
    for (unsigned i = 0; i < IR_MAX_LOCATIONS; i++) {
        if (amd_output_mask(&stage->outputs[i]))
            store_in_ring(l, &stage->outputs[i], i);
    }
    amd_fence(l, LLVMAtomicOrderingRelease, IR_SCOPE_DEVICE);
    export_position(l);
    end_if(l, stage->end);
}

static void end_legacy(jit_lowering *l)
{
    export_position(l);
    for (unsigned i = 0; i < IR_MAX_LOCATIONS; i++) {
        const amd_output *output = &gpu_of(l)->stage->outputs[i];
        if (amd_output_mask(output))
            amd_export_output(l, EXPORT_PARAMETER + i, amd_output_mask(output), output, /*is_last=*/false);
    }
}

void amd_set_up_vertex(gpu_lowering *g, jit_target *target)
{
    bool is_ngg = amd_is_rdna3(&g->l);
    g->first_param = is_ngg ? NGG_SYSTEM_COUNT : 0;
    target->add_function = add_function;
    target->begin = is_ngg ? begin_ngg : NULL;
    target->end = is_ngg ? end_ngg : end_legacy;
    target->ops[IR_OP_LOAD_INPUT] = lower_load_input;
    target->ops[IR_OP_LOAD_BUILTIN] = lower_load_builtin;
    target->ops[IR_OP_STORE_OUTPUT] = target->ops[IR_OP_STORE_BUILTIN] = amd_lower_store_output;
}
