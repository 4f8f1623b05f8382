/* Builds the entry function, which copies the shader's inputs into globals, calls main, and copies the
 * outputs out of their globals.
 *
 * A location holds four 32-bit components. Narrower types are widened to 32 bits, and 64-bit types are
 * split.
 */
#include "ir/shader/interface.h"
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"

enum {
    MAX_BLOCK_BUILTINS = 64,
    COMPUTED = IR_BUILTIN_COUNT,
    OF_SUBGROUP,
    DISTANCES,
    F32X2 = IR_VECTOR_OF(IR_F32, 2),
    F32X4 = IR_VECTOR_OF(IR_F32, 4),
    I32X3 = IR_VECTOR_OF(IR_I32, 3),
    I32X4 = IR_VECTOR_OF(IR_I32, 4),
};

typedef struct builtin {
    SpvBuiltIn code;
    const char *name;
    unsigned stages; /* a bit for each that has it; none if it is not supported */
    SpvStorageClass storage;
    ir_type type;
    unsigned ir; /* an ir_builtin, COMPUTED, OF_SUBGROUP or DISTANCES */
} builtin;

#define BUILTIN(name, stage, storage, type, ir) \
    {SpvBuiltIn##name, #name, 1u << IR_STAGE_##stage, SpvStorageClass##storage, type, ir}
#define EVERYWHERE(name, type, ir) {SpvBuiltIn##name, #name, UINT32_MAX, SpvStorageClassInput, type, ir}
#define LACKS(builtin) {.code = SpvBuiltIn##builtin, .name = #builtin}

static const builtin builtins[] = {
    BUILTIN(Position, VERTEX, Output, F32X4, IR_BUILTIN_POSITION),
    BUILTIN(PointSize, VERTEX, Output, IR_F32, IR_BUILTIN_POINT_SIZE),
    BUILTIN(VertexIndex, VERTEX, Input, IR_I32, IR_BUILTIN_VERTEX_INDEX),
    BUILTIN(InstanceIndex, VERTEX, Input, IR_I32, IR_BUILTIN_INSTANCE_INDEX),
    BUILTIN(BaseVertex, VERTEX, Input, IR_I32, IR_BUILTIN_BASE_VERTEX),
    BUILTIN(BaseInstance, VERTEX, Input, IR_I32, IR_BUILTIN_BASE_INSTANCE),
    BUILTIN(DrawIndex, VERTEX, Input, IR_I32, IR_BUILTIN_DRAW_INDEX),
    BUILTIN(ClipDistance, VERTEX, Output, IR_F32, DISTANCES),
    BUILTIN(ClipDistance, FRAGMENT, Input, IR_F32, DISTANCES),
    BUILTIN(CullDistance, VERTEX, Output, IR_F32, DISTANCES),
    BUILTIN(CullDistance, FRAGMENT, Input, IR_F32, DISTANCES),
    {SpvBuiltInViewIndex, "ViewIndex", 1u << IR_STAGE_VERTEX | 1u << IR_STAGE_FRAGMENT, SpvStorageClassInput,
     IR_I32, IR_BUILTIN_VIEW_INDEX},
    BUILTIN(FragCoord, FRAGMENT, Input, F32X4, IR_BUILTIN_FRAG_COORD),
    BUILTIN(FrontFacing, FRAGMENT, Input, IR_BOOL, IR_BUILTIN_FRONT_FACING),
    BUILTIN(PointCoord, FRAGMENT, Input, F32X2, IR_BUILTIN_POINT_COORD),
    BUILTIN(HelperInvocation, FRAGMENT, Input, IR_BOOL, COMPUTED),
    BUILTIN(FragDepth, FRAGMENT, Output, IR_F32, IR_BUILTIN_FRAG_DEPTH),
    BUILTIN(FragStencilRefEXT, FRAGMENT, Output, IR_I32, IR_BUILTIN_FRAG_STENCIL),
    BUILTIN(SampleId, FRAGMENT, Input, IR_I32, IR_BUILTIN_SAMPLE_INDEX),
    BUILTIN(SamplePosition, FRAGMENT, Input, F32X2, IR_BUILTIN_SAMPLE_POSITION),
    BUILTIN(SampleMask, FRAGMENT, Input, IR_I32, IR_BUILTIN_SAMPLE_MASK),
    BUILTIN(SampleMask, FRAGMENT, Output, IR_I32, IR_BUILTIN_SAMPLE_MASK),
    BUILTIN(WorkgroupId, COMPUTE, Input, I32X3, IR_BUILTIN_WORKGROUP_ID),
    BUILTIN(NumWorkgroups, COMPUTE, Input, I32X3, IR_BUILTIN_WORKGROUP_COUNT),
    BUILTIN(LocalInvocationIndex, COMPUTE, Input, IR_I32, IR_BUILTIN_LOCAL_INDEX),
    BUILTIN(LocalInvocationId, COMPUTE, Input, I32X3, COMPUTED),
    BUILTIN(GlobalInvocationId, COMPUTE, Input, I32X3, COMPUTED),
    BUILTIN(WorkgroupSize, COMPUTE, Input, I32X3, COMPUTED),
    BUILTIN(SubgroupId, COMPUTE, Input, IR_I32, OF_SUBGROUP),
    BUILTIN(NumSubgroups, COMPUTE, Input, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupSize, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupLocalInvocationId, IR_I32, OF_SUBGROUP),
    EVERYWHERE(SubgroupEqMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupGeMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupGtMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupLeMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(SubgroupLtMask, I32X4, OF_SUBGROUP),
    EVERYWHERE(DeviceIndex, IR_I32, COMPUTED),
    LACKS(PrimitiveId),
    LACKS(Layer),
    LACKS(ViewportIndex),
};

/* Where the next part of a variable is in the stage's interface. */
typedef struct site {
    uint32_t location, component;
    ir_interpolation interpolation;
    bool is_output, is_centroid;
    ir_instr *where; /* the source of an `interpolate`, or NULL */
    bool is_mediump_varying;
} site;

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
        bool has_second_entry = known + 1 < builtins + COUNT_OF(builtins) && known[1].code == *code;
        if (known->code != *code || (has_second_entry && known->storage != variable->storage))
            continue;
        spirv_require(r, known->stages, "there is no support for the built-in %s", known->name);
        spirv_require(r,
                      known->stages >> r->module->info.stage & 1 && known->storage == variable->storage &&
                          known->type == type->ir && member < MAX_BLOCK_BUILTINS,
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
    if (known->ir == OF_SUBGROUP)
        return spirv_subgroup_builtin(r, known->code);
    if (known->ir != COMPUTED)
        return ir_emit_imm(b, IR_OP_LOAD_BUILTIN, known->type, known->ir);
    if (known->code == SpvBuiltInHelperInvocation)
        return ir_emit_array(b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL);
    if (known->code == SpvBuiltInDeviceIndex)
        return ir_i32(b, 0);
    const uint32_t *size = r->module->info.workgroup_size;
    if (known->code == SpvBuiltInLocalInvocationId)
        return local_id(b, size);
    ir_instr *extent = ir_constant(b->fn, I32X3, (ir_value){{size[0], size[1], size[2]}});
    if (known->code == SpvBuiltInWorkgroupSize)
        return extent;
    ir_instr *corner = ir_imul(b, ir_emit_imm(b, IR_OP_LOAD_BUILTIN, I32X3, IR_BUILTIN_WORKGROUP_ID), extent);
    return ir_iadd(b, corner, local_id(b, size));
}

static void move_distances(spirv_reader *r, spirv_pointer array, const builtin *known)
{
    const spirv_type *type = array.to.type;
    spirv_require(r, type->kind == SPIRV_ARRAY && type->length <= IR_MAX_DISTANCES,
                  "the built-in %s must be an array of at most %d", known->name, IR_MAX_DISTANCES);
    for (uint32_t i = 0; i < type->length; i++) {
        spirv_pointer pointer = spirv_step(r, array, ir_i32(&r->b, i));
        ir_instr *access;
        if (known->storage == SpvStorageClassInput) {
            access = ir_emit_array(&r->b, IR_OP_LOAD_INPUT, IR_F32, 0, NULL);
            spirv_store(r, pointer, spirv_leaf(r, pointer.to.type, access));
        } else {
            access = ir_emit(&r->b, IR_OP_STORE_OUTPUT, IR_VOID, spirv_load(r, pointer)->leaf);
        }
        access->imm[0] =
            (known->code == SpvBuiltInClipDistance ? IR_CLIP_DISTANCES : IR_CULL_DISTANCES) + i / 4;
        access->imm[1] = i % 4;
    }
}

static void move_builtin(spirv_reader *r, spirv_pointer pointer, const builtin *known)
{
    /* Its first word has a bit for every sample. */
    if (known->code == SpvBuiltInSampleMask && !pointer.to.type->ir)
        pointer = spirv_step(r, pointer, ir_i32(&r->b, 0));
    if (known->ir == DISTANCES)
        move_distances(r, pointer, known);
    else if (known->storage == SpvStorageClassInput)
        spirv_store(r, pointer, spirv_leaf(r, pointer.to.type, builtin_input(r, known)));
    else
        ir_emit(&r->b, IR_OP_STORE_BUILTIN, IR_VOID, spirv_load(r, pointer)->leaf)->imm[0] = known->ir;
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
    bool is_split = ir_type_bits(type) == 64, is_float = ir_type_is_float(type) && !is_split;
    unsigned count = ir_type_count(type) << is_split;
    spirv_require(r, at->location < IR_MAX_LOCATIONS && at->component <= IR_MAX_COMPONENTS - count,
                  "an input or output is missing its location, or lies beyond the %d that there are",
                  IR_MAX_LOCATIONS);
    ir_type wide = ir_type_vector(is_float ? IR_F32 : IR_I32, count);
    ir_op resize = is_float ? IR_OP_FCONVERT : is_signed ? IR_OP_ICONVERT : IR_OP_UCONVERT;
    ir_instr *access;
    if (value) {
        value = is_split ? spirv_bitcast(b, wide, value) : spirv_convert(b, resize, wide, value);
        access = ir_emit(b, IR_OP_STORE_OUTPUT, IR_VOID, value);
    } else {
        access = read_location(r, at, wide);
        value = is_split ? spirv_bitcast(b, type, access) : spirv_convert(b, resize, type, access);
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

static void read_site(const spirv_reader *r, uint32_t id, int member, site *at)
{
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
    if (type->ir) {
        move_number(r, pointer, at);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        site inner = *at;
        if (type->kind == SPIRV_STRUCT)
            read_site(r, type->id, (int)i, &inner);
        move_locations(r, spirv_step(r, pointer, ir_i32(&r->b, i)), &inner);
        at->location = inner.location;
    }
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

static void move_variable(spirv_reader *r, const spirv_variable *variable)
{
    spirv_pointer pointer = global_pointer(r, variable);
    const builtin *known = find_builtin(r, variable, SPIRV_WHOLE);
    if (known) {
        move_builtin(r, pointer, known);
    } else if (spirv_decoration(r, variable->type->id, 0, SpvDecorationBuiltIn)) {
        for (uint64_t left = variable->used_members; left; left &= left - 1) {
            int member = __builtin_ctzll(left);
            move_builtin(r, spirv_step(r, pointer, ir_i32(&r->b, member)), find_builtin(r, variable, member));
        }
    } else {
        site at = {.location = IR_MAX_LOCATIONS, .is_output = variable->storage == SpvStorageClassOutput};
        read_site(r, variable->id, SPIRV_WHOLE, &at);
        move_locations(r, pointer, &at);
    }
}

static bool is_per_sample(const spirv_reader *r, const spirv_variable *input)
{
    const uint32_t *code = spirv_decoration(r, input->id, SPIRV_WHOLE, SpvDecorationBuiltIn);
    return code ? *code == SpvBuiltInSampleId || *code == SpvBuiltInSamplePosition
                : spirv_decoration(r, input->id, SPIRV_WHOLE, SpvDecorationSample) != NULL;
}

/* Though no code uses them, an output with an initializer has a value, and an input can ask for sample
 * shading. */
static void use_listed_variables(spirv_reader *r)
{
    for (uint32_t i = 0; i < r->entry.interface_count; i++) {
        const spirv_id *id = spirv_find(r, r->entry.interface[i], SPIRV_ID_VALUE);
        if (id->variable && id->variable->storage == SpvStorageClassOutput && id->variable->initializer)
            spirv_variable_pointer(r, id->variable);
        if (id->variable && id->variable->storage == SpvStorageClassInput &&
            r->module->info.stage == IR_STAGE_FRAGMENT)
            r->module->info.sample_shading |= is_per_sample(r, id->variable);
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
    array_foreach (variable, &r->globals) {
        if ((*variable)->storage == SpvStorageClassOutput)
            move_variable(r, *variable);
    }
    ir_break(&r->b, r->b.fn->root);
}
