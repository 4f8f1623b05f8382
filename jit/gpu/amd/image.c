/* The image ops, which the texture unit does. Each is an intrinsic whose name says which operands it has. */
#include <llvm/Config/llvm-config.h>

#include "ir/sampling.h"
#include "jit/gpu/amd/amd.h"
#include "jit/gpu/amd/atomics.h"
#include "jit/lower/transpose.h"

/* Since LLVM 20, an intrinsic's name has the types of its descriptors too. */
#if LLVM_VERSION_MAJOR >= 20
#define IMAGE_TYPE ".v8i32"
#define SAMPLER_TYPE ".v4i32"
#else
#define IMAGE_TYPE ""
#define SAMPLER_TYPE ""
#endif

enum {
    CUBE_FACES = 6,
    CUBE_LAYER_STEP = 8, /* of a face's number */
    UNCACHED = 1 | 4,    /* the bits glc and dlc of a cache policy */
    /* An image's descriptor has the logarithm of its sample count in its fourth word. */
    SAMPLES_SHIFT = 16,
    SAMPLES_BITS = 4,
};

typedef struct call {
    LLVMValueRef arguments[20];
    unsigned count;
} call;

static const struct {
    const char *name;
    unsigned dimensions;
} shapes[] = {
    [IR_IMAGE_1D] = {"1d", 1},
    [IR_IMAGE_2D] = {"2d", 2},
    [IR_IMAGE_3D] = {"3d", 3},
    [IR_IMAGE_CUBE] = {"cube", 3},
    [IR_IMAGE_ARRAYED + IR_IMAGE_1D] = {"1darray", 1},
    [IR_IMAGE_ARRAYED + IR_IMAGE_2D] = {"2darray", 2},
    [IR_IMAGE_ARRAYED + IR_IMAGE_3D] = {"3d", 3},
    [IR_IMAGE_ARRAYED + IR_IMAGE_CUBE] = {"cube", 3},
};

static void push(call *c, LLVMValueRef argument)
{
    c->arguments[c->count++] = argument;
}

static void push_components(const jit_lowering *l, call *c, const ir_instr *value, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        push(c, gpu_component(l, value, i));
}

static bool is_arrayed(unsigned shape)
{
    return shape >= IR_IMAGE_ARRAYED && shape != IR_IMAGE_ARRAYED + IR_IMAGE_3D;
}

/* Each call starts with a mask of channels. LLVM trims it to those that are used. */
static call begin_call(const jit_lowering *l, unsigned channels)
{
    return (call){{jit_i32(l, channels)}, 1};
}

static LLVMValueRef image_descriptor(const jit_lowering *l, const ir_instr *instr)
{
    return amd_load_descriptor(l, jit_scalar(l, ir_source(instr, IR_SOURCE_IMAGE), 0),
                               offsetof(gpu_descriptor, image), 8);
}

static LLVMTypeRef texel_type(const jit_lowering *l)
{
    return LLVMVectorType(gpu_float(l), 4);
}

/* `name` is the intrinsic's, from after "image." up to the types of its descriptors. */
static LLVMValueRef end_call(const jit_lowering *l, call *c, const ir_instr *instr, const char *name,
                             LLVMTypeRef result)
{
    push(c, image_descriptor(l, instr));
    if (ir_takes_sampler(instr)) {
        push(c, amd_load_descriptor(l, jit_scalar(l, ir_source(instr, IR_SOURCE_SAMPLER), 0),
                                    offsetof(gpu_descriptor, sampler), 4));
        push(c, gpu_bool(l, false)); /* the coordinates are normalized */
    }
    push(c, jit_i32(l, 0)); /* no reports of failure */
    push(c, jit_i32(l, instr->op == IR_OP_LOAD_IMAGE && (instr->flags & IR_VOLATILE) ? UNCACHED : 0));
    const char *const types[] = {IMAGE_TYPE, IMAGE_TYPE SAMPLER_TYPE};
    name = arena_printf(l->source->scratch, AMDGCN("image.%s%s"), name, types[ir_takes_sampler(instr)]);
    return gpu_call_array(l, name, result, c->arguments, c->count);
}

static void define_texel(jit_lowering *l, call *c, const ir_instr *instr, const char *name)
{
    gpu_define_from_vector(l, instr, end_call(l, c, instr, name, texel_type(l)), 0);
}

static LLVMValueRef layer_of(const jit_lowering *l, const ir_instr *coordinates)
{
    LLVMValueRef layer = gpu_component(l, coordinates, IR_MAX_COMPONENTS);
    return jit_intrinsic(l, "llvm.roundeven", &layer, 1);
}

static LLVMValueRef multiply_add(const jit_lowering *l, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z)
{
    return jit_intrinsic(l, "llvm.fma", (LLVMValueRef[]){x, y, z}, 3);
}

static LLVMValueRef project(const jit_lowering *l, const char *name, const ir_instr *direction)
{
    return gpu_call(l, name, gpu_float(l), gpu_component(l, direction, 0), gpu_component(l, direction, 1),
                    gpu_component(l, direction, 2));
}

/* The texture unit takes a cube face's number, and coordinates on that face that run from 1 to 2. */
static void push_cube_coordinates(const jit_lowering *l, call *c, const ir_instr *direction, bool has_layer)
{
    LLVMValueRef major = project(l, AMDGCN("cubema"), direction), centre = LLVMConstReal(gpu_float(l), 1.5);
    LLVMValueRef scale =
        gpu_call(l, AMDGCN("rcp.f32"), gpu_float(l), jit_intrinsic(l, "llvm.fabs", &major, 1));
    push(c, multiply_add(l, project(l, AMDGCN("cubesc"), direction), scale, centre));
    push(c, multiply_add(l, project(l, AMDGCN("cubetc"), direction), scale, centre));
    LLVMValueRef face = project(l, AMDGCN("cubeid"), direction), zero = LLVMConstNull(gpu_float(l));
    if (has_layer) {
        LLVMValueRef layer = layer_of(l, direction);
        layer = jit_select(l, LLVMBuildFCmp(l->builder, LLVMRealOGT, layer, zero, ""), layer, zero);
        face = multiply_add(l, layer, LLVMConstReal(gpu_float(l), CUBE_LAYER_STEP), face);
    }
    push(c, face);
}

/* Six bits in each byte. */
static LLVMValueRef pack_offset(const jit_lowering *l, const ir_instr *offset)
{
    LLVMValueRef packed = jit_i32(l, 0);
    for (unsigned i = 0; i < MIN(ir_type_count(offset->type), 3); i++) {
        LLVMValueRef field = LLVMBuildAnd(l->builder, jit_scalar(l, offset, i), jit_i32(l, 0x3f), "");
        packed = LLVMBuildOr(l->builder, packed, LLVMBuildShl(l->builder, field, jit_i32(l, 8 * i), ""), "");
    }
    return packed;
}

static void push_coordinates(const jit_lowering *l, call *c, const ir_instr *instr, unsigned shape)
{
    const ir_instr *coordinates = ir_source(instr, IR_SOURCE_COORDINATES);
    if (shape % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE) {
        push_cube_coordinates(l, c, coordinates, is_arrayed(shape));
        return;
    }
    push_components(l, c, coordinates, shapes[shape].dimensions);
    if (is_arrayed(shape))
        push(c, layer_of(l, coordinates));
}

/* Where a quad has parted, the texture unit would take derivatives from whatever the inactive lanes'
 * registers hold. It is given the CPU's instead, if the instruction has a form with gradients. */
static bool needs_own_gradients(const jit_lowering *l, const ir_instr *sample)
{
    return sample->op == IR_OP_SAMPLE && l->source->info.stage == IR_STAGE_FRAGMENT &&
           gpu_of(l)->is_parted[sample->id] && ir_is_zero(ir_source(sample, IR_SOURCE_LOD)) &&
           sample->imm[0] % IR_IMAGE_ARRAYED != IR_IMAGE_CUBE;
}

static void push_gradient(const jit_lowering *l, call *c, const ir_instr *sample, unsigned axis)
{
    for (unsigned i = 0; i < shapes[sample->imm[0]].dimensions; i++)
        push(c, sample->op == IR_OP_SAMPLE_GRAD
                    ? gpu_component(l, ir_source(sample, IR_SOURCE_LOD + axis), i)
                    : amd_derivative(l, sample, axis ? IR_OP_DDY_COARSE : IR_OP_DDX_COARSE,
                                     gpu_component(l, ir_source(sample, IR_SOURCE_COORDINATES), i)));
}

/* The LOD is a bias in a fragment shader. Other stages have no quads to compute one from, and use it as it
 * is. A gather reads the first level. */
static void lower_sample(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = instr->imm[0];
    bool is_gather = instr->op == IR_OP_GATHER;
    bool has_gradients = instr->op == IR_OP_SAMPLE_GRAD || needs_own_gradients(l, instr);
    const ir_instr *offset = ir_source(instr, IR_SOURCE_OFFSET),
                   *lod = is_gather ? NULL : ir_source(instr, IR_SOURCE_LOD),
                   *reference = ir_sample_extra(instr, IR_SAMPLE_REFERENCE),
                   *least = is_gather ? NULL : ir_sample_extra(instr, IR_SAMPLE_MIN_LOD);
    bool is_implicit = instr->op == IR_OP_SAMPLE && l->source->info.stage == IR_STAGE_FRAGMENT;
    bool has_bias = is_implicit && !ir_is_zero(lod), has_level = lod && !is_implicit && !has_gradients;

    call c = begin_call(l, reference ? 1 : is_gather ? 1u << instr->imm[2] : 0xf);
    if (!ir_is_zero(offset))
        push(&c, pack_offset(l, offset));
    push_components(l, &c, lod, has_bias);
    push_components(l, &c, reference, reference != NULL);
    for (unsigned axis = 0; has_gradients && axis < 2; axis++)
        push_gradient(l, &c, instr, axis);
    push_coordinates(l, &c, instr, shape);
    push_components(l, &c, lod, has_level);
    push_components(l, &c, least, least != NULL);
    if (has_level && least) {
        c.count -= 2;
        push(&c, jit_intrinsic(l, "llvm.maxnum", &c.arguments[c.count], 2));
    }

    const char *kind = is_gather ? ".lz" : has_gradients ? ".d" : has_level ? ".l" : has_bias ? ".b" : "";
    define_texel(l, &c, instr,
                 arena_printf(l->source->scratch, "%s%s%s%s%s.%s.v4f32.f32%s",
                              is_gather ? "gather4" : "sample", reference ? ".c" : "", kind,
                              least && !has_level ? ".cl" : "", ir_is_zero(offset) ? "" : ".o",
                              shapes[shape].name, has_gradients || has_bias ? ".f32" : ""));
}

static void lower_query_lod(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = instr->imm[0] % IR_IMAGE_ARRAYED;
    call c = begin_call(l, 3);
    push_coordinates(l, &c, instr, shape);
    define_texel(l, &c, instr, arena_printf(l->source->scratch, "getlod.%s.v4f32.f32", shapes[shape].name));
}

static void lower_fetch(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = instr->imm[0];
    call c = begin_call(l, 0xf);
    push_components(l, &c, ir_source(instr, 1), shapes[shape].dimensions + is_arrayed(shape));
    push_components(l, &c, ir_source(instr, 2), 1);
    define_texel(l, &c, instr,
                 arena_printf(l->source->scratch,
                              instr->op == IR_OP_FETCH ? "load.mip.%s.v4f32.i32" : "load.%smsaa.v4f32.i32",
                              shapes[shape].name));
}

/* Every storage image is addressed as a 2D array, or as less of one where the last coordinates are zero.
 * Returns the shape's name. */
static const char *push_texel(const jit_lowering *l, call *c, const ir_instr *instr)
{
    static const char *const names[] = {[2] = "2d", [3] = "2darray", [4] = "2darraymsaa"};
    const ir_instr *texel = ir_source(instr, 1);
    unsigned count = 4;
    while (count > 2 && LLVMIsConstant(gpu_component(l, texel, count - 1)) &&
           LLVMIsNull(gpu_component(l, texel, count - 1)))
        count--;
    push_components(l, c, texel, count);
    return names[count];
}

static void lower_load_image(jit_lowering *l, const ir_instr *instr)
{
    call c = begin_call(l, 0xf);
    const char *shape = push_texel(l, &c, instr);
    define_texel(l, &c, instr, arena_printf(l->source->scratch, "load.%s.v4f32.i32", shape));
}

static void lower_store_image(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef texel = LLVMGetPoison(texel_type(l));
    for (unsigned i = 0; i < 4; i++) {
        LLVMValueRef value =
            LLVMBuildBitCast(l->builder, gpu_component(l, ir_source(instr, 2), i), gpu_float(l), "");
        texel = LLVMBuildInsertElement(l->builder, texel, value, jit_i32(l, i), "");
    }
    call c = {{texel, jit_i32(l, 0xf)}, 2};
    const char *shape = push_texel(l, &c, instr);
    end_call(l, &c, instr, arena_printf(l->source->scratch, "store.%s.v4f32.i32", shape), gpu_void(l));
}

static void lower_atomic_image(jit_lowering *l, const ir_instr *instr)
{
    call c = {0};
    push_components(l, &c, ir_source(instr, 2), 1);
    push_components(l, &c, ir_source(instr, 3), instr->imm[0] == IR_COMBINE_COMPARE_EXCHANGE);
    const char *shape = push_texel(l, &c, instr);
    const char *name = arena_printf(l->source->scratch, "atomic.%s.%s.i%u.i32",
                                    amd_atomic_name(instr->imm[0]), shape, ir_type_bits(instr->type));
    gpu_define(l, instr, end_call(l, &c, instr, name, jit_type(l, instr->type, JIT_SCALAR)));
}

/* The answer has the size, the layers and, last, the levels. A cube's layers are its faces. */
static void lower_image_query(jit_lowering *l, const ir_instr *instr)
{
    bool wants_size = instr->op == IR_OP_IMAGE_SIZE;
    unsigned shape = wants_size ? instr->imm[0] : IR_IMAGE_2D;
    call c = begin_call(l, 0xf);
    push(&c, wants_size ? jit_scalar(l, ir_source(instr, 1), 0) : jit_i32(l, 0));
    const char *name = arena_printf(l->source->scratch, "getresinfo.%s.v4f32.i32", shapes[shape].name);
    jit_component *result =
        gpu_define_from_vector(l, instr, end_call(l, &c, instr, name, texel_type(l)), wants_size ? 0 : 3);
    if (shape == IR_IMAGE_ARRAYED + IR_IMAGE_CUBE && ir_type_count(instr->type) > 2)
        result[2].parts[0] = LLVMBuildUDiv(l->builder, result[2].parts[0], jit_i32(l, CUBE_FACES), "");
}

static void lower_sample_count(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef word = LLVMBuildExtractElement(l->builder, image_descriptor(l, instr), jit_i32(l, 3), "");
    LLVMValueRef logarithm = amd_bit_field(l, word, (amd_bits){SAMPLES_SHIFT, SAMPLES_BITS});
    gpu_define(l, instr, LLVMBuildShl(l->builder, jit_i32(l, 1), logarithm, ""));
}

void amd_set_up_images(jit_target *target)
{
    jit_lower_op **ops = target->ops;
    ops[IR_OP_SAMPLE] = ops[IR_OP_SAMPLE_LOD] = ops[IR_OP_SAMPLE_GRAD] = ops[IR_OP_GATHER] = lower_sample;
    ops[IR_OP_QUERY_LOD] = lower_query_lod;
    ops[IR_OP_FETCH] = ops[IR_OP_FETCH_SAMPLE] = lower_fetch;
    ops[IR_OP_LOAD_IMAGE] = lower_load_image;
    ops[IR_OP_STORE_IMAGE] = lower_store_image;
    ops[IR_OP_ATOMIC_IMAGE] = lower_atomic_image;
    ops[IR_OP_IMAGE_SIZE] = ops[IR_OP_IMAGE_LEVELS] = lower_image_query;
    ops[IR_OP_IMAGE_SAMPLES] = lower_sample_count;
}
