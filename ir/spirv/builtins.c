/* Built-in variables: which ones the IR has, and how each is copied to or from the global that stands for it.
 */
#include "ir/shader/interface.h"
#include "ir/signature.h"
#include "ir/spirv/memory.h"

enum {
    MAX_BLOCK_BUILTINS = 64,
    COMPUTED = IR_BUILTIN_COUNT,
    OF_SUBGROUP,
    DISTANCES,
    I32X3 = IR_VECTOR_OF(IR_I32, 3),
    I32X4 = IR_VECTOR_OF(IR_I32, 4),
};

typedef struct builtin {
    SpvBuiltIn code;
    const char *name;
    unsigned ir; /* an ir_builtin, COMPUTED, OF_SUBGROUP or DISTANCES */
    /* The IR knows these of an ir_builtin. Of the others, only distances can be outputs. */
    ir_type type;
    unsigned input_stages;
} builtin;

#define PLAIN(word, builtin) {.code = SpvBuiltIn##word, .name = #word, .ir = IR_BUILTIN_##builtin}
#define IN_STAGE(name, stage, type, ir) {SpvBuiltIn##name, #name, ir, type, 1u << IR_STAGE_##stage}
#define EVERYWHERE(name, type, ir) {SpvBuiltIn##name, #name, ir, type, UINT32_MAX}

static const builtin builtins[] = {
    PLAIN(Position, POSITION),
    PLAIN(PointSize, POINT_SIZE),
    PLAIN(VertexIndex, VERTEX_INDEX),
    PLAIN(InstanceIndex, INSTANCE_INDEX),
    PLAIN(BaseVertex, BASE_VERTEX),
    PLAIN(BaseInstance, BASE_INSTANCE),
    PLAIN(DrawIndex, DRAW_INDEX),
    PLAIN(ViewIndex, VIEW_INDEX),
    PLAIN(PrimitiveId, PRIMITIVE_ID),
    PLAIN(Layer, LAYER),
    PLAIN(ViewportIndex, VIEWPORT_INDEX),
    PLAIN(InvocationId, INVOCATION_ID),
    PLAIN(PatchVertices, PATCH_VERTICES),
    PLAIN(TessCoord, TESS_COORD),
    PLAIN(FragCoord, FRAG_COORD),
    PLAIN(FrontFacing, FRONT_FACING),
    PLAIN(PointCoord, POINT_COORD),
    PLAIN(FragDepth, FRAG_DEPTH),
    PLAIN(FragStencilRefEXT, FRAG_STENCIL),
    PLAIN(SampleId, SAMPLE_INDEX),
    PLAIN(SamplePosition, SAMPLE_POSITION),
    PLAIN(SampleMask, SAMPLE_MASK),
    PLAIN(WorkgroupId, WORKGROUP_ID),
    PLAIN(NumWorkgroups, WORKGROUP_COUNT),
    PLAIN(LocalInvocationIndex, LOCAL_INDEX),
    IN_STAGE(ClipDistance, FRAGMENT, IR_F32, DISTANCES),
    IN_STAGE(CullDistance, FRAGMENT, IR_F32, DISTANCES),
    IN_STAGE(HelperInvocation, FRAGMENT, IR_BOOL, COMPUTED),
    IN_STAGE(LocalInvocationId, COMPUTE, I32X3, COMPUTED),
    IN_STAGE(GlobalInvocationId, COMPUTE, I32X3, COMPUTED),
    IN_STAGE(WorkgroupSize, COMPUTE, I32X3, COMPUTED),
    IN_STAGE(SubgroupId, COMPUTE, IR_I32, OF_SUBGROUP),
    IN_STAGE(NumSubgroups, COMPUTE, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupSize, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupLocalInvocationId, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupEqMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupGeMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupGtMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupLeMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupLtMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(DeviceIndex, IR_I32, COMPUTED),
};

static ir_type type_of(const builtin *known)
{
    return known->ir < IR_BUILTIN_COUNT ? ir_builtin_type(known->ir) : known->type;
}

static bool suits_stage(const builtin *known, ir_stage stage, bool is_input)
{
    if (known->ir < IR_BUILTIN_COUNT)
        return ir_has_builtin(stage, known->ir, is_input ? IR_OP_LOAD_BUILTIN : IR_OP_STORE_BUILTIN);
    return is_input ? known->input_stages >> stage & 1
                    : known->ir == DISTANCES && ir_is_pre_rasterization(stage);
}

/* NULL if the variable or member is not a built-in. Fails if it is one that this shader cannot have. */
static const builtin *find_builtin(spirv_reader *r, const spirv_variable *variable, int member)
{
    bool is_whole = member == SPIRV_WHOLE;
    const uint32_t *code =
        spirv_decoration(r, is_whole ? variable->id : variable->type->id, member, SpvDecorationBuiltIn);
    if (!code)
        return NULL;
    const spirv_type *type = is_whole ? variable->type : variable->type->members[member].type;
    bool is_array =
        *code == SpvBuiltInSampleMask || *code == SpvBuiltInClipDistance || *code == SpvBuiltInCullDistance;
    if (is_array && type->kind == SPIRV_ARRAY && type->length)
        type = type->element;
    for (const builtin *known = builtins; known < builtins + COUNT_OF(builtins); known++) {
        if (known->code != *code)
            continue;
        spirv_require(r,
                      suits_stage(known, r->module->info.stage, variable->storage == SpvStorageClassInput) &&
                          type_of(known) == type->ir && member < MAX_BLOCK_BUILTINS,
                      "the built-in %s has the wrong stage, storage class or type", known->name);
        return known;
    }
    spirv_fail(r, "there is no support for built-in %u", *code);
}

void spirv_use_interface(spirv_reader *r, spirv_variable *variable, int member)
{
    if (find_builtin(r, variable, member) && member != SPIRV_WHOLE)
        variable->used_members |= (uint64_t)1 << member;
}

static ir_instr *local_id(ir_builder *b, const uint32_t size[3])
{
    ir_instr *rest = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, IR_I32, IR_BUILTIN_LOCAL_INDEX), *id[3];
    uint32_t left = size[0] * size[1] * size[2];
    for (unsigned i = 0; i < 3; i++) {
        left /= size[i];
        /* Where nothing is left for the later axes, the plain index shows that lanes count up by one. */
        id[i] = left == 1 ? rest : ir_urem(b, rest, ir_i32(b, size[i]));
        rest = left == 1 ? ir_i32(b, 0) : ir_udiv(b, rest, ir_i32(b, size[i]));
    }
    return ir_vec(b, 3, id);
}

static ir_instr *builtin_input(spirv_reader *r, const builtin *known)
{
    ir_builder *b = &r->b;
    if (known->code == SpvBuiltInDeviceIndex ||
        (known->code == SpvBuiltInViewIndex && r->source->views_are_devices))
        return ir_i32(b, 0);
    if (known->ir == OF_SUBGROUP)
        return spirv_subgroup_builtin(r, known->code);
    if (known->ir != COMPUTED)
        return ir_emit_imm(b, IR_OP_LOAD_BUILTIN, type_of(known), known->ir);
    if (known->code == SpvBuiltInHelperInvocation)
        return ir_emit_array(b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL);
    const uint32_t *size = r->module->info.workgroup_size;
    if (known->code == SpvBuiltInLocalInvocationId)
        return local_id(b, size);
    ir_instr *extent = ir_constant(b->fn, I32X3, (ir_value){{size[0], size[1], size[2]}});
    if (known->code == SpvBuiltInWorkgroupSize)
        return extent;
    ir_instr *corner = ir_imul(b, ir_emit_imm(b, IR_OP_LOAD_BUILTIN, I32X3, IR_BUILTIN_WORKGROUP_ID), extent);
    return ir_iadd(b, corner, local_id(b, size));
}

static uint32_t move_distances(spirv_reader *r, spirv_pointer array, const builtin *known, bool is_input)
{
    const spirv_type *type = array.to.type;
    spirv_require(r, type->kind == SPIRV_ARRAY && type->length <= IR_MAX_DISTANCES,
                  "the built-in %s must be an array of at most %d", known->name, IR_MAX_DISTANCES);
    uint32_t location = known->code == SpvBuiltInClipDistance ? IR_CLIP_DISTANCES : IR_CULL_DISTANCES;
    for (uint32_t i = 0; i < type->length; i++) {
        spirv_pointer pointer = spirv_step(r, array, ir_i32(&r->b, i));
        ir_instr *access;
        if (is_input) {
            access = ir_emit_array(&r->b, IR_OP_LOAD_INPUT, IR_F32, 0, NULL);
            spirv_store(r, pointer, spirv_leaf(r, pointer.to.type, access));
        } else {
            access = ir_emit(&r->b, IR_OP_STORE_OUTPUT, IR_VOID, spirv_load(r, pointer)->leaf);
        }
        access->imm[0] = location + i / 4;
        access->imm[1] = i % 4;
    }
    return 4 * location;
}

uint32_t spirv_move_builtin(spirv_reader *r, const spirv_variable *variable, int member,
                            spirv_pointer pointer)
{
    const builtin *known = find_builtin(r, variable, member);
    spirv_require(r, known, "a block mixes built-ins with other members");
    bool is_input = variable->storage == SpvStorageClassInput;
    if (known->ir == DISTANCES)
        return move_distances(r, pointer, known, is_input);
    /* Its first word has a bit for every sample. */
    if (known->code == SpvBuiltInSampleMask && !pointer.to.type->ir)
        pointer = spirv_step(r, pointer, ir_i32(&r->b, 0));
    if (is_input) {
        spirv_store(r, pointer, spirv_leaf(r, pointer.to.type, builtin_input(r, known)));
        return 0;
    }
    ir_emit(&r->b, IR_OP_STORE_BUILTIN, IR_VOID, spirv_load(r, pointer)->leaf)->imm[0] = known->ir;
    return ir_builtin_word(known->ir);
}
