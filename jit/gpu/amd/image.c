/* Sampling, fetching and measuring images with the texture unit. */
#include <llvm/Config/llvm-config.h>

#include "jit/gpu/amd/amd.h"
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
    IMAGE,
    SAMPLER,
    COORDINATES,
    OFFSET,
    LOD, /* a bias, a LOD, or the first gradient */
};

enum {
    CUBE_FACES = 6,
    CUBE_LAYER_STEP = 8, /* of a face's number */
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

LLVMValueRef amd_load_descriptor(const jit_lowering *l, LLVMValueRef address, unsigned offset, unsigned words)
{
    LLVMValueRef pointer =
        LLVMBuildIntToPtr(l->builder, address, LLVMPointerTypeInContext(l->context, GPU_SPACE_CONSTANT), "");
    return jit_load_at(l, LLVMVectorType(gpu_int(l), words),
                       jit_offset_pointer(l, pointer, jit_i32(l, offset)));
}

static void push(call *c, LLVMValueRef argument)
{
    c->arguments[c->count++] = argument;
}

static LLVMValueRef component(const jit_lowering *l, const ir_instr *value, unsigned index)
{
    return jit_scalar(l, value, MIN(index, ir_type_count(value->type) - 1));
}

static void push_components(const jit_lowering *l, call *c, const ir_instr *value, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        push(c, component(l, value, i));
}

static bool is_arrayed(unsigned shape)
{
    return shape >= IR_IMAGE_ARRAYED && shape != IR_IMAGE_ARRAYED + IR_IMAGE_3D;
}

static bool is_zero(const ir_instr *value)
{
    return ir_is_const(value) && memcmp(value->constant, &(ir_value){0}, sizeof(ir_value)) == 0;
}

/* LLVM trims the mask to the components that are used. */
static call begin_call(const jit_lowering *l)
{
    return (call){{jit_i32(l, 0xf)}, 1};
}

static LLVMValueRef end_call(const jit_lowering *l, call *c, const ir_instr *instr, const char *name,
                             bool samples)
{
    push(c, amd_load_descriptor(l, jit_scalar(l, ir_source(instr, IMAGE), 0), offsetof(gpu_descriptor, image),
                                8));
    if (samples) {
        push(c, amd_load_descriptor(l, jit_scalar(l, ir_source(instr, SAMPLER), 0),
                                    offsetof(gpu_descriptor, sampler), 4));
        push(c, gpu_bool(l, false)); /* the coordinates are normalized */
    }
    push(c, jit_i32(l, 0)); /* no reports of failure */
    push(c, jit_i32(l, 0)); /* cached as usual */
    return gpu_call_array(l, name, LLVMVectorType(gpu_float(l), 4), c->arguments, c->count);
}

static LLVMValueRef layer_of(const jit_lowering *l, const ir_instr *coordinates)
{
    LLVMValueRef layer = component(l, coordinates, IR_MAX_COMPONENTS);
    return jit_intrinsic(l, "llvm.roundeven", &layer, 1);
}

static LLVMValueRef multiply_add(const jit_lowering *l, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z)
{
    return jit_intrinsic(l, "llvm.fma", (LLVMValueRef[]){x, y, z}, 3);
}

static LLVMValueRef project(const jit_lowering *l, const char *name, const ir_instr *direction)
{
    return gpu_call(l, name, gpu_float(l), component(l, direction, 0), component(l, direction, 1),
                    component(l, direction, 2));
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

/* Only a fragment shader has quads to compute an implicit LOD from. In other stages the bias is used as
 * the LOD. */
void amd_lower_sample(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = instr->imm[0], dimensions = shapes[shape].dimensions;
    const ir_instr *coordinates = ir_source(instr, COORDINATES), *lod = ir_source(instr, LOD);
    bool has_offset = !is_zero(ir_source(instr, OFFSET)), has_gradients = instr->op == IR_OP_SAMPLE_GRAD;
    bool is_implicit = instr->op == IR_OP_SAMPLE && l->source->info.stage == IR_STAGE_FRAGMENT;
    bool has_bias = is_implicit && !is_zero(lod), has_level = !is_implicit && !has_gradients;

    call c = begin_call(l);
    if (has_offset)
        push(&c, pack_offset(l, ir_source(instr, OFFSET)));
    push_components(l, &c, lod, has_gradients ? dimensions : has_bias);
    if (has_gradients)
        push_components(l, &c, ir_source(instr, LOD + 1), dimensions);
    if (shape % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE) {
        push_cube_coordinates(l, &c, coordinates, is_arrayed(shape));
    } else {
        push_components(l, &c, coordinates, dimensions);
        if (is_arrayed(shape))
            push(&c, layer_of(l, coordinates));
    }
    push_components(l, &c, lod, has_level);

    const char *kind = has_gradients ? ".d" : has_level ? ".l" : has_bias ? ".b" : "";
    const char *name = arena_printf(
        l->source->scratch, AMDGCN("image.sample%s%s.%s.v4f32.f32%s" IMAGE_TYPE SAMPLER_TYPE), kind,
        has_offset ? ".o" : "", shapes[shape].name, has_gradients || has_bias ? ".f32" : "");
    amd_define_from_vector(l, instr, end_call(l, &c, instr, name, /*samples=*/true), 0);
}

void amd_lower_fetch(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = instr->imm[0];
    call c = begin_call(l);
    push_components(l, &c, ir_source(instr, 1), shapes[shape].dimensions + is_arrayed(shape));
    push_components(l, &c, ir_source(instr, 2), 1);
    const char *name = arena_printf(l->source->scratch, AMDGCN("image.load.mip.%s.v4f32.i32" IMAGE_TYPE),
                                    shapes[shape].name);
    amd_define_from_vector(l, instr, end_call(l, &c, instr, name, /*samples=*/false), 0);
}

/* The answer has the size, the layers and, last, the levels. A cube's layers are its faces. */
void amd_lower_image_query(jit_lowering *l, const ir_instr *instr)
{
    bool wants_size = instr->op == IR_OP_IMAGE_SIZE;
    unsigned shape = wants_size ? instr->imm[0] : IR_IMAGE_2D;
    call c = begin_call(l);
    push(&c, wants_size ? jit_scalar(l, ir_source(instr, 1), 0) : jit_i32(l, 0));
    const char *name = arena_printf(l->source->scratch, AMDGCN("image.getresinfo.%s.v4f32.i32" IMAGE_TYPE),
                                    shapes[shape].name);
    jit_component *result =
        amd_define_from_vector(l, instr, end_call(l, &c, instr, name, /*samples=*/false), wants_size ? 0 : 3);
    if (shape == IR_IMAGE_ARRAYED + IR_IMAGE_CUBE && ir_type_count(instr->type) > 2)
        result[2].parts[0] = LLVMBuildUDiv(l->builder, result[2].parts[0], jit_i32(l, CUBE_FACES), "");
}
